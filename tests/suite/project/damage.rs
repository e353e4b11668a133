//! Damaged files are refused, and what is left of them is salvaged.

use std::fs;

use sward::progress::Progress;
use sward::project::{Project, ProjectProblem, Salvage};
use sward::world::random::mix;

use super::planted;
use crate::support::sandbox::Sandbox;
use crate::support::*;

const PAGE_BYTES: usize = 32_768;
const SECTOR_BYTES: usize = 512;
/// The first byte of an SQLite page of each kind.
const INTERIOR_PAGE: u8 = 0x05;
const LEAF_PAGE: u8 = 0x0d;

fn problem_opening(sandbox: &Sandbox, bytes: &[u8]) -> Option<ProjectProblem> {
    Project::open(&sandbox.write("tampered.sward", bytes), &Progress::default()).err().map(|error| error.problem)
}

fn salvage_with_zeros(sandbox: &Sandbox, whole: &[u8], start: usize, length: usize) -> Salvage {
    let mut bytes = whole.to_vec();
    bytes[start..start + length].fill(0);
    let salvage = Project::salvage(&sandbox.write("tampered.sward", &bytes), &Progress::default()).unwrap();
    assert!(sandbox.read("tampered.sward") == bytes, "salvage changed the damaged file");
    salvage
}

#[test]
fn a_flipped_byte_is_never_opened_as_whole() {
    let sandbox = Sandbox::new();
    let world = planted();
    let whole = fs::read(sandbox.save("world.sward", &world)).unwrap();
    let want = contents(&world);
    let mut noticed = 0;
    let page_starts = (0..whole.len()).step_by(PAGE_BYTES).take(6).flat_map(|page| page..page + 16);
    for place in (0..120).chain(page_starts).chain((0..100).map(|n| mix(n) as usize % whole.len())) {
        let mut bytes = whole.clone();
        bytes[place] ^= 1 << (place % 8);
        match problem_opening(&sandbox, &bytes) {
            Some(_) => noticed += 1,
            // Some bytes of a page are unused.
            None => assert!(contents(&sandbox.open("tampered.sward")) == want, "byte {place} went unnoticed"),
        }
    }
    assert!(noticed > 100);
}

#[test]
fn damage_is_named_and_the_rest_is_salvaged() {
    let sandbox = Sandbox::new();
    let world = planted();
    let whole = fs::read(sandbox.save("world.sward", &world)).unwrap();
    let database = rusqlite::Connection::open(sandbox.path("world.sward")).unwrap();
    database.execute_batch("UPDATE blobs SET data = zeroblob(9) WHERE key = (4 << 56) + (2 << 16) + 1").unwrap();
    assert_mentions(
        &sandbox.refusal("info world.sward"),
        &["world.sward", "plants of \"Grass\" near x 64, z 128", "salvage"],
    );
    sandbox.run("salvage world.sward rescued.sward");
    assert_near((world.plant_count() - sandbox.open("rescued.sward").plant_count()) as f64, 4096, 60);

    database.execute_batch("DELETE FROM blobs WHERE length(data) = 9").unwrap();
    assert_mentions(&sandbox.refusal("info world.sward"), &["missing"]);

    sandbox.write("cut.sward", &whole[..whole.len() * 3 / 4]);
    assert_mentions(&sandbox.refusal("info cut.sward"), &["cut.sward", "cut short"]);
    sandbox.run("salvage cut.sward rescued.sward --force");
    let rescued = sandbox.open("rescued.sward");
    assert!(
        heights(&rescued) == heights(&world)
            && (world.plant_count() / 3..world.plant_count()).contains(&rescued.plant_count())
    );
}

#[test]
fn nothing_is_lost_with_the_header_or_the_tree() {
    let sandbox = Sandbox::new();
    let world = planted();
    let whole = fs::read(sandbox.save("world.sward", &world)).unwrap();
    let pages_of =
        |kind: u8| (0..whole.len()).step_by(PAGE_BYTES).filter(|&start| whole[start] == kind).collect::<Vec<_>>();
    let mut damage = vec![(0, SECTOR_BYTES), (0, PAGE_BYTES), (pages_of(INTERIOR_PAGE)[0], PAGE_BYTES)];
    // A leaf's list of its rows, and not the rows.
    damage.extend(pages_of(LEAF_PAGE).into_iter().take(3).map(|start| (start, 16)));

    for (start, length) in damage {
        let salvage = salvage_with_zeros(&sandbox, &whole, start, length);
        assert!(salvage.losses.is_empty(), "{length} bytes at {start}: {:?}", salvage.losses);
        assert!(contents(&salvage.world) == contents(&world), "{length} bytes at {start}");
    }
}

#[test]
fn any_one_lost_page_costs_only_its_own_rows_and_is_reported() {
    let sandbox = Sandbox::new();
    let world = planted();
    let whole = fs::read(sandbox.save("world.sward", &world)).unwrap();
    let want = contents(&world);
    for start in (0..whole.len()).step_by(PAGE_BYTES) {
        let salvage = salvage_with_zeros(&sandbox, &whole, start, PAGE_BYTES);
        assert!(salvage.world.plant_count() > world.plant_count() * 3 / 4, "the page at {start}");
        assert!(contents(&salvage.world) == want || !salvage.losses.is_empty(), "the page at {start} went unreported");
    }
}

#[test]
fn a_first_format_file_is_salvaged_without_its_header() {
    let sandbox = Sandbox::new();
    let whole = include_bytes!("../../fixtures/format-1.sward");
    sandbox.write("old.sward", whole);
    let salvage = salvage_with_zeros(&sandbox, whole, 0, SECTOR_BYTES);
    assert!(salvage.losses.is_empty() && contents(&salvage.world) == contents(&sandbox.open("old.sward")));
    assert_mentions(&sandbox.refusal("info tampered.sward"), &["tampered.sward"]);
}
