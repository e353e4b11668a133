//! Where a layer may be planted or painted.

use eframe::egui::Ui;

use super::buttons::{self, button};
use crate::app::document::PictureSlot;
use crate::app::picker::FileUse;
use crate::app::ui::{fields, widgets};
use crate::app::{EditorContext, files};
use crate::edit::Edit;
use crate::world::limits::Limit;
use crate::world::{
    Aspect, Clumps, Fill, GroundRule, Interval, KeepAway, Layer, LayerId, Rules, Shelter, World, limits,
};

/// The rules that plants and ground layers share.
pub fn of_land(ui: &mut Ui, world: &World, own: LayerId, rules: &mut Rules) {
    copy_from(ui, world, own, rules);
    let heights = world.terrain.range();
    let before = rules.clone();
    bounded(ui, "Slope", &mut rules.slope, Interval::at_most(30.0), limits::SLOPE);
    if rules.slope.is_some() {
        fields::number(ui, "Slope Softness", &mut rules.slope_softness, limits::SLOPE)
            .on_hover_text("It thins out over this much, inside the range");
    }
    let lowest_to_highest = [heights.min.floor(), heights.max.ceil()];
    fields::optional_interval(ui, "Altitude", &mut rules.altitude, Interval::ALL, lowest_to_highest, limits::HEIGHT);
    if rules.altitude.is_some() {
        fields::number(ui, "Altitude Softness", &mut rules.altitude_softness, limits::RISE)
            .on_hover_text("It thins out over this much, inside the range");
    }
    if world.ground_layer(own).is_some() {
        soften_new_edges(rules, &before, heights.span());
    }
    let has_soft_height = rules.altitude.or(rules.above_water).is_some() && rules.altitude_softness > 0.0;
    ui.add_enabled_ui(has_soft_height || (rules.slope.is_some() && rules.slope_softness > 0.0), |ui| {
        fields::number(ui, "Raggedness", &mut rules.raggedness, limits::SHARE)
            .on_hover_text("Breaks the soft edges of slope and altitude into tongues and patches")
            .on_disabled_hover_text("It needs a slope or an altitude with some softness");
    });
    fields::optional(ui, "Aspect", &mut rules.aspect, Aspect::default(), |ui, aspect| {
        let width = fields::share(ui, 2);
        fields::number_box(ui, width, "Facing", &mut aspect.facing, limits::ANGLE)
            .on_hover_text("The way that slopes face: 0 is north, and 90 east");
        fields::number_box(ui, width, "Aspect Spread", &mut aspect.spread, limits::ASPECT_SPREAD)
            .on_hover_text("How far to either side");
    });
    bounded(ui, "Curvature", &mut rules.curvature, Interval::at_least(0.1), limits::CURVATURE);
    bounded(ui, "Flow", &mut rules.flow, Interval::at_least(0.4), limits::SHARE);
    bounded(ui, "Deposit", &mut rules.deposit, Interval::at_least(0.2), limits::SHARE);
    ui.add_enabled_ui(world.waters.has_any() || rules.reads_water(), |ui| {
        let usual = [0.0, heights.span().ceil().max(1.0)];
        fields::optional_interval(
            ui,
            "Above Water",
            &mut rules.above_water,
            Interval::at_least(0.5),
            usual,
            limits::HEIGHT,
        );
        bounded(ui, "From Shore", &mut rules.water_distance, Interval::between(0.0, 10.0), limits::WATER_DISTANCE);
    });
    fields::optional(ui, "Clumps", &mut rules.clumps, Clumps::default(), |ui, clumps| {
        let width = fields::share(ui, 2);
        fields::number_box(ui, width, "Clump Size", &mut clumps.size, limits::CLUMP_SIZE)
            .on_hover_text("How wide a clump is");
        fields::number_box(ui, width, "Clump Cover", &mut clumps.cover, limits::SHARE)
            .on_hover_text("The share of the ground that clumps take");
    });
}

/// A contour line shows on textures, so a slope or an altitude that has just been ticked starts soft and ragged.
fn soften_new_edges(rules: &mut Rules, before: &Rules, relief_m: f32) {
    const SLOPE_SOFTNESS: f32 = 10.0;
    const SOFT_SHARE_OF_RELIEF: f32 = 0.12;
    let altitude_softness = limits::RISE.clamp((relief_m * SOFT_SHARE_OF_RELIEF).round().max(1.0));
    let edges = [
        (rules.slope.is_some() && before.slope.is_none(), &mut rules.slope_softness, SLOPE_SOFTNESS),
        (rules.altitude.is_some() && before.altitude.is_none(), &mut rules.altitude_softness, altitude_softness),
    ];
    for (is_new, softness, usual) in edges {
        if is_new && *softness == 0.0 {
            *softness = usual;
            if rules.raggedness == 0.0 {
                rules.raggedness = Rules::NATURAL_RAGGEDNESS;
            }
        }
    }
}

fn copy_from(ui: &mut Ui, world: &World, own: LayerId, rules: &mut Rules) {
    let plants = world.layers.iter().map(|layer| (layer.id, layer.name().to_owned(), &layer.settings.rules));
    let ground =
        world.ground.iter().map(|layer| (layer.id, format!("{} (ground)", layer.name()), &layer.settings.rules));
    let others: Vec<_> = plants.chain(ground).filter(|(id, ..)| *id != own).collect();
    let names = others.iter().map(|(_, name, rules)| (Some(*rules), name.as_str()));
    let choices: Vec<_> = [(None, "Another layer…")].into_iter().chain(names).collect();
    let mut chosen = None;
    ui.add_enabled_ui(!others.is_empty(), |ui| fields::list(ui, "Copy From", &mut chosen, &choices));
    if let Some(source) = chosen {
        *rules = if world.layer(own).is_some() { source.clone() } else { source.of_land() };
        rules.revise_neighbours(|other| (other != own).then_some(other));
    }
}

/// A rule on a quantity that spans all of its `limit`.
fn bounded(ui: &mut Ui, name: &str, rule: &mut Option<Interval>, default: Interval, limit: Limit) {
    fields::optional_interval(ui, name, rule, default, [limit.min, limit.max], limit);
}

pub fn of_plants(ui: &mut Ui, cx: &mut EditorContext, layer: &Layer, rules: &mut Rules) {
    of_land(ui, cx.world, layer.id, rules);
    ground_rule(ui, cx.world, "Ground Texture", &mut rules.ground);
    fields::number(ui, "From Roads", &mut rules.road_distance, limits::PLANT_SPACING)
        .on_hover_text("No plant stands nearer than this to a road");
    fields::number(ui, "From Objects", &mut rules.object_distance, limits::PLANT_SPACING)
        .on_hover_text("No plant stands nearer than this to an object");
    fields::number(ui, "Least Spacing", &mut rules.spacing, limits::PLANT_SPACING)
        .on_hover_text("No two plants of this layer stand nearer than this");
    mask(ui, cx, layer);

    if cx.world.layers.len() > 1 {
        widgets::note(ui, "Keep away from");
    }
    for other in cx.world.layers.iter().filter(|other| other.id != layer.id) {
        let place = rules.keep_away.iter().position(|rule| rule.layer == other.id);
        let before = place.map(|place| rules.keep_away[place].distance);
        let mut distance = before;
        let name = format!("Keep Away from {}", other.name());
        let usual = limits::PLANT_SPACING.clamp((other.plant_bounds().size().x / 2.0).ceil());
        fields::optional_named(ui, other.name(), &name, &mut distance, usual, |ui, distance| {
            fields::number_box(
                ui,
                ui.available_width(),
                &format!("Distance from {}", other.name()),
                distance,
                limits::PLANT_SPACING,
            );
        });
        if distance != before {
            rules.keep_away.retain(|rule| rule.layer != other.id);
            rules.keep_away.extend(distance.map(|distance| KeepAway { layer: other.id, distance }));
        }
    }
    shelter(ui, cx.world, layer.id, &mut rules.shelter);
}

/// The rule that holds for a live layer's fill alone.
pub fn of_fill(ui: &mut Ui, world: &World, fill: &mut Option<Fill>) {
    let mut unused = None;
    ui.add_enabled_ui(fill.is_some(), |ui| {
        ground_rule(ui, world, "Fill's Ground", fill.as_mut().map_or(&mut unused, |fill| &mut fill.ground));
    });
}

fn ground_rule(ui: &mut Ui, world: &World, name: &str, rule: &mut Option<GroundRule>) {
    let grounds = world.ground.iter().flat_map(|ground| {
        [(false, "Only on"), (true, "Not on")]
            .map(|(avoid, word)| (Some(GroundRule { layer: ground.id, avoid }), format!("{word} {}", ground.name())))
    });
    let grounds: Vec<_> = [(None, "Any".to_owned())].into_iter().chain(grounds).collect();
    fields::list(ui, name, rule, &grounds.iter().map(|(rule, label)| (*rule, label.as_str())).collect::<Vec<_>>());
}

fn shelter(ui: &mut Ui, world: &World, own: LayerId, shelter: &mut Shelter) {
    if world.layers.len() < 2 {
        return;
    }
    widgets::note(ui, "Grow under the crowns of");
    ui.horizontal_wrapped(|ui| {
        for other in world.layers.iter().filter(|other| other.id != own) {
            let mut is_chosen = shelter.layers.contains(&other.id);
            if ui
                .checkbox(&mut is_chosen, other.name())
                .accessible_name(format!("Shelter under {}", other.name()))
                .changed()
            {
                shelter.layers.retain(|&id| id != other.id);
                shelter.layers.extend(is_chosen.then_some(other.id));
            }
        }
    });
    ui.add_enabled_ui(!shelter.layers.is_empty(), |ui| {
        fields::number(ui, "In the Open", &mut shelter.open, limits::SHARE)
            .on_hover_text("The share of the density that grows where there is no crown");
    });
}

fn mask(ui: &mut Ui, cx: &mut EditorContext, layer: &Layer) {
    const TIP: &str = "A picture stretched over the terrain; plants grow where it is bright";
    let has_mask = layer.mask.is_some();
    let choices =
        [button(if has_mask { "Replace…" } else { "Choose…" }, TIP), button("Remove Mask", TIP).enabled_if(has_mask)];
    let [choose, remove] = fields::row(ui, "Mask", |ui| buttons::row(ui, choices));
    if choose {
        files::pick(cx, FileUse::Picture(PictureSlot::Mask(layer.id)));
    } else if remove {
        cx.edit(Edit::SetMask { layer: layer.id, mask: None });
    }
}
