//! A steady frame allocates nothing, from the clip to the finished draw list.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use glam::Vec2;

use crate::picture::view::{Camera, Cast, Look, Picture};
use crate::scene::{Moment, Scene};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged. Growing a block counts, as it calls `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn a_steady_frame_allocates_nothing() {
    for demo in
        ["demo:hero", "demo:bird", "demo:take", "demo:creature", "demo:rower", "demo:first-person", "demo:shooter"]
    {
        let scene = Scene::open(demo).unwrap();
        assert!(allocations(|| drop(black_box(scene.evaluate(Moment::default())))) > 0, "nothing is being counted");
        let look = Look { instances: 3, ..Look::default() };
        let mut cast = Cast::default();
        let mut picture = Picture::default();
        for (clip, (name, duration)) in scene.clips().enumerate() {
            for (mirror, in_place) in [(false, false), (true, true)] {
                let mut play = |steps: u8| {
                    for time in (0..steps).map(|step| duration * f64::from(step) / f64::from(steps)) {
                        cast.pose(&scene, Moment { mirror, in_place, ..Moment::of(clip, time) }, &look);
                        cast.compose(&scene, &look, &Camera::default(), Vec2::splat(512.0), time, &mut picture);
                    }
                };
                play(5);
                assert_eq!(allocations(|| play(13)), 0, "{demo}, clip {name}, mirror {mirror}");
            }
        }
    }
}

#[test]
fn a_prop_on_its_way_to_another_socket_allocates_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let moves =
        "[{ clip = 'idle', socket = 'left_hip' }, { clip = 'idle', frame = 6, blend = 12, socket = 'right_hand' }]";
    let text = format!("format = 1\nmodel = 'demo:hero.glb'\n[props.sword]\nuse = 'demo:sword.glb'\nmoves = {moves}");
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    let scene = Scene::open(folder.path().join("a.toml")).unwrap();
    let clip = scene.find_clip("idle").unwrap();
    let mut frame = scene.evaluate(Moment::of(clip, 0.3));
    assert!(scene.props[0].moves.at(frame.moment).1.next().is_some());
    assert_eq!(allocations(|| scene.evaluate_into(Moment::of(clip, 0.4), &mut frame)), 0);
}
