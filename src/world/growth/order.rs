//! The order in which layers grow: each after those whose plants its rules read.

use crate::world::limits::Invalid;
use crate::world::{Layer, LayerId, World};

impl World {
    /// `layers` and all that their rules read, each after those that it reads. Refuses a circle.
    pub(in crate::world) fn growing_order(
        &self,
        layers: impl Iterator<Item = LayerId>,
    ) -> Result<Vec<&Layer>, Invalid> {
        let mut order = Vec::new();
        for id in layers {
            self.add_in_order(id, &mut Vec::new(), &mut order)?;
        }
        Ok(order)
    }

    /// `readers` are the layers that wait for this one, each of which reads the next.
    fn add_in_order<'a>(
        &'a self,
        id: LayerId,
        readers: &mut Vec<&'a Layer>,
        order: &mut Vec<&'a Layer>,
    ) -> Result<(), Invalid> {
        let Some(layer) = self.layer(id).filter(|_| order.iter().all(|done| done.id != id)) else { return Ok(()) };
        if let Some(first) = readers.iter().position(|reader| reader.id == id) {
            let names: Vec<String> = readers[first..].iter().map(|reader| format!("{:?}", reader.name())).collect();
            return Err(Invalid(format!(
                "live layers cannot keep away from or shelter under one another in a circle, as {} and then {} again \
                would; remove one of those rules",
                names.join(", "),
                names[0]
            )));
        }
        if layer.settings.live {
            readers.push(layer);
            layer.settings.rules.neighbours().try_for_each(|other| self.add_in_order(other, readers, order))?;
            readers.pop();
        }
        order.push(layer);
        Ok(())
    }
}
