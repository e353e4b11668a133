//! Unsaved work comes back after a crash.

use std::sync::Arc;

use sward::progress::Progress;
use sward::project::{Orphan, Project, Recovery};

use super::{planted, with_dab};
use crate::support::sandbox::Sandbox;
use crate::support::*;

#[test]
fn a_panic_leaves_the_work_to_be_recovered_into_its_project() {
    let sandbox = Sandbox::new();
    let progress = Progress::default();
    let (project, saved) = Project::open(&sandbox.save("world.sward", &planted()), &progress).unwrap();
    let root = sandbox.path("recovery");
    let unsaved = with_dab(&saved, 20.0);
    let on_disk = sandbox.read("world.sward");
    std::thread::scope(|scope| {
        let editor = scope.spawn(|| {
            let recovery = Recovery::start(&root).unwrap();
            recovery.record(&saved, Some(&project), false);
            recovery.record(&unsaved, Some(&project), true);
            assert!(Orphan::find(&root).is_empty(), "a running editor's work is not on offer");
            std::panic::resume_unwind(Box::new("a bug"));
        });
        assert!(editor.join().unwrap_err().is::<&str>());
    });
    assert!(sandbox.read("world.sward") == on_disk);

    let orphan = Orphan::find(&root).remove(0);
    orphan.project().unwrap().save(&orphan.open(&progress).unwrap(), &progress).unwrap();
    assert!(contents(&sandbox.open("world.sward")) == contents(&unsaved));
    orphan.discard();
    assert!(sandbox.tree("recovery").is_empty());
}

#[test]
fn saved_work_is_not_offered_back() {
    let sandbox = Sandbox::new();
    let world = Arc::new(planted());
    let recovery = Recovery::start(&sandbox.path("recovery")).unwrap();
    recovery.record(&world, None, true);
    recovery.record(&world, None, false);
    drop(recovery);
    assert!(Orphan::find(&sandbox.path("recovery")).is_empty() && sandbox.tree("recovery").is_empty());
}
