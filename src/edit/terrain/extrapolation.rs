//! Carries a terrain on beyond its edges.

use glam::{I64Vec2, UVec2, uvec2};

use crate::world::Terrain;

/// The heights along the edges, as one loop that runs clockwise from the north-west corner.
pub struct EdgeExtrapolator<'a> {
    terrain: &'a Terrain,
    /// The sum of the heights before each place on the loop, and then of all.
    sums: Vec<f64>,
}

impl<'a> EdgeExtrapolator<'a> {
    pub fn of(terrain: &'a Terrain) -> Self {
        let UVec2 { x: east, y: south } = terrain.samples() - 1;
        let round = (0..east)
            .map(|x| uvec2(x, 0))
            .chain((0..south).map(|z| uvec2(east, z)))
            .chain((0..east).map(|x| uvec2(east - x, south)))
            .chain((0..south).map(|z| uvec2(0, south - z)));
        let sums = round.scan(0.0, |sum, at| {
            *sum += f64::from(terrain.sample(at));
            Some(*sum)
        });
        Self { terrain, sums: [0.0].into_iter().chain(sums).collect() }
    }

    /// Outside the terrain, the mean of a stretch of the rim that lengthens with distance, so that gullies and
    /// ridges die away instead of running on as streaks.
    pub fn height(&self, at: I64Vec2) -> f32 {
        let last = self.terrain.samples().as_i64vec2() - 1;
        let nearest = at.clamp(I64Vec2::ZERO, last);
        if nearest == at {
            return self.terrain.sample(at.as_uvec2());
        }
        let length = self.sums.len() as i64 - 1;
        let along = nearest.element_sum();
        let place = if nearest.y == 0 || nearest.x == last.x { along } else { length - along };
        let sum_before = |place: i64| {
            self.sums[length as usize] * place.div_euclid(length) as f64 + self.sums[place.rem_euclid(length) as usize]
        };
        let mean = |reach: i64| (sum_before(place + reach + 1) - sum_before(place - reach)) / (2 * reach + 1) as f64;
        // Stretches of several lengths together leave no crease where one of them ends.
        let distance = (at - nearest).as_dvec2().length();
        [0.4, 0.8, 1.2, 1.6].map(|share| mean((distance * share) as i64) / 4.0).iter().sum::<f64>() as f32
    }
}
