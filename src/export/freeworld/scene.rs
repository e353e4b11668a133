//! Placed meshes, entities, light, sky, water and viewpoints.

use std::collections::BTreeSet;
use std::io;

use glam::Vec3;
use rayon::prelude::*;

use super::Element;
use crate::export::staging::Staging;
use crate::export::{glb, names};
use crate::freeworld::SKYBOX_XML_NAMES;
use crate::world::{Marker, Model, Object, Pose, SKYBOX_FACES, SceneLayer, Viewpoint, Water, World};

fn posed(element: Element, pose: Pose, world: &World, lift_m: f32) -> Element {
    let position = pose.position(&world.terrain) + Vec3::Y * lift_m;
    let element =
        element.with("Coords", "Quaternion").list("Position", position.to_array()).list("Scale", pose.scale.to_array());
    element.list("Quat", pose.quaternion().to_array()).flag("Grounded", pose.grounded)
}

pub fn meshes(world: &World, staging: &Staging) -> io::Result<Element> {
    let library = &world.scene.library;
    let mesh = |(model, stem): (&Model, String)| {
        let file = format!("meshes/{stem}.glb");
        if model.missing_file.is_none() {
            glb::write_mesh(&model.mesh, glb::USUAL_ALPHA_CUTOFF, &staging.create(&file)?)?;
        }
        Ok(Element::new("Mesh")
            .with("Name", &model.name)
            .with("Id", model.id.0)
            .with("Filename", model.missing_file.as_ref().unwrap_or(&file)))
    };
    let stems = names::file_stems(library.iter().map(|model| model.name.as_str()));
    let meshes = library.par_iter().zip(stems).map(mesh).collect::<io::Result<Vec<_>>>()?;
    let group = (!meshes.is_empty()).then(|| Element::new("CachedMeshGroup").with("Name", "library").counting(meshes));
    Ok(Element::new("CachedMeshGroups").counting(group))
}

pub fn placed(world: &World, lift_m: f32) -> [Element; 3] {
    let scene = &world.scene;
    let mut objects: Vec<&Object> = scene.objects.all().collect();
    objects.sort_unstable_by_key(|object| object.id);
    let object = |object: &&Object| {
        let name = scene.model(object.model).map(|model| &model.name);
        posed(
            Element::new("SceneMesh").maybe("Name", name).with("CachedMeshId", object.model.0),
            object.pose(),
            world,
            lift_m,
        )
    };
    let layer = |SceneLayer { id, settings }: &SceneLayer| {
        let element = Element::new("SceneLayer")
            .with("Name", &settings.name)
            .with("DrawDistance", settings.draw_distance.unwrap_or(0.0));
        element
            .flag("Visible", settings.visible)
            .flag("Locked", settings.locked)
            .counting(objects.iter().filter(|object| object.layer == *id).map(object))
    };
    let entity = |marker: &Marker| {
        let properties = marker
            .properties
            .iter()
            .map(|(key, value)| Element::new("Property").with("Name", key).with("Value", value));
        posed(Element::new("Entity").with("Name", &marker.name).with("Type", &marker.kind), marker.pose, world, lift_m)
            .holding(properties)
    };
    let types: BTreeSet<&String> = scene.markers.iter().map(|marker| &marker.kind).collect();
    [
        Element::new("SceneLayers").counting(scene.layers.iter().map(layer)),
        Element::new("EntityTypes")
            .counting(types.into_iter().map(|name| Element::new("EntityType").with("Name", name))),
        Element::new("Entities").counting(scene.markers.iter().map(entity)),
    ]
}

pub fn environment(world: &World, lift_m: f32) -> Element {
    let sky = &world.environment.sky;
    let lighting = Element::new("Lighting")
        .list("Direction", sky.light().towards_sun.to_array())
        .list("Ambient", sky.ambient_colour)
        .list("Diffuse", sky.sun_colour)
        .maybe("Hour", sky.sun.is_none().then_some(sky.hour))
        .with("AmbientFactor", sky.ambient)
        .with("Haze", sky.haze)
        .with("Clouds", sky.clouds);
    let lifted = |point: Vec3| (point + Vec3::Y * lift_m).to_array();
    let viewpoint = |Viewpoint { name, eye, at, fov }: &Viewpoint| {
        Element::new("Viewpoint").with("Name", name).list("Eye", lifted(*eye)).list("At", lifted(*at)).with("Fov", fov)
    };
    Element::new("Environment").holding([lighting]).holding(world.environment.viewpoints.iter().map(viewpoint))
}

pub fn skybox(world: &World, staging: &Staging) -> io::Result<Option<Element>> {
    let Some(skybox) = &world.environment.skybox else { return Ok(None) };
    let mut element = Element::new("Skymesh").with("Type", "SkyBox");
    for ((picture, face), attribute) in skybox.iter().zip(SKYBOX_FACES).zip(SKYBOX_XML_NAMES) {
        element = element.with(attribute, staging.write_png(&format!("sky/{face}.png"), picture)?);
    }
    Ok(Some(element))
}

pub fn water(water: &Water, lift_m: f32) -> Element {
    Element::new("Water")
        .with("Height", water.level + lift_m)
        .with("Transparency", water.clarity / (water.clarity + 4.0))
        .list("Color", water.colour)
        .with("Texture", -1)
        .flag("Reflections", water.reflections)
        .with("Clarity", water.clarity)
        .with("Ripples", water.ripples)
        .flag("Endless", water.endless)
}
