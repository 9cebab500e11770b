//! `leg_swing` and `swing_lift`.

use rigscope::procedural::{Gait, Swing, leg_swing, swing_lift};

use super::{assert_close, steps};

fn widest(gait: Gait, speed: f32, leg_length: f32) -> f32 {
    steps(0.0, 1.8 * leg_length, 400).map(|walked| gait.leg_swing(walked, speed, leg_length).abs()).fold(0.0, f32::max)
}

#[test]
fn a_stride_starts_at_zero_goes_forward_and_covers_1_8_leg_lengths() {
    for length in [0.1, 0.4, 2.5] {
        assert_eq!(leg_swing(0.0, 1.0, length), 0.0);
        assert!(steps(0.01, 0.89, 50).all(|lengths| leg_swing(lengths * length, 1.0, length) > 0.0));
        assert!(steps(0.91, 1.79, 50).all(|lengths| leg_swing(lengths * length, 1.0, length) < 0.0));
        for walked in steps(-3.0, 3.0, 37) {
            assert_close(leg_swing(walked + 1.8 * length, 1.0, length), leg_swing(walked, 1.0, length), 1e-3);
        }
    }
}

#[test]
fn the_swing_grows_with_speed_up_to_its_limit() {
    let mut gait = Gait::default();
    (gait.max_leg_swing, gait.full_swing_speed) = (55.0, 3.0);
    let swings: Vec<f32> = steps(0.0, 3.0, 30).map(|speed| widest(gait, speed, 0.6)).collect();
    assert_eq!(swings[0], 0.0);
    assert!(swings.is_sorted_by(|slower, faster| slower < faster), "{swings:?}");
    for speed in [3.0, 3.1, 500.0, -3.0] {
        assert_close(widest(gait, speed, 0.6), 55.0, 1e-3);
    }
}

#[test]
fn the_swing_is_narrowed_only_where_feet_would_meet() {
    for (gap, length) in [(0.05, 0.4), (0.3, 0.4), (0.5, 1.0), (0.0, 0.3)] {
        let mut gait = Gait::default();
        gait.foot_gap = Some(gap);
        let closing = 2.0 * length * widest(gait, 9.0, length).to_radians().sin();
        assert!(closing <= 0.99 * gap && closing >= 0.9 * gap, "{closing} of {gap}");
    }
    let mut roomy = Gait::default();
    roomy.foot_gap = Some(0.6);
    assert_close(widest(roomy, 9.0, 0.4), 40.0, 1e-3);
}

#[test]
fn senseless_inputs_give_a_leg_at_rest() {
    for [walked, speed, length] in [[1.0, 1.0, 0.0], [1.0, 1.0, -1.0], [f32::NAN, 1.0, 1.0], [1.0, f32::NAN, 1.0]] {
        assert_eq!(leg_swing(walked, speed, length), 0.0);
    }
    assert_eq!([-1.0, 2.0, f32::NAN].map(swing_lift), [0.0; 3]);
}

#[test]
fn the_lift_passes_its_key_values_without_a_corner() {
    for (top, bottom) in [(0.25, 0.55), (0.1, 0.9), (0.6, 0.7)] {
        let mut swing = Swing::default();
        (swing.swing_top, swing.swing_bottom) = (top, bottom);
        let lift = |progress: f32| swing.swing_lift(progress);
        assert_eq!([0.0, top, bottom, 1.0].map(lift), [0.0, 1.0, -1.0, 0.0]);
        assert!(steps(0.0, top, 50).map(lift).is_sorted());
        assert!(steps(bottom, top, 50).map(lift).is_sorted());
        assert!(steps(bottom, 1.0, 50).map(lift).is_sorted());
        // A corner would change the slope by about 1 or more within one step.
        let step = 1e-4;
        for progress in steps(0.0, 1.0, 200) {
            let bend = (lift(progress + step) - 2.0 * lift(progress) + lift(progress - step)) / step;
            assert!(bend.abs() < 0.2, "the slope changes by {bend} at {progress}");
        }
    }
}
