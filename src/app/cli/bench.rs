//! `rigscope bench`

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::command::{Input, Outcome};
use super::output;
use crate::base::diagnostic::Result;
use crate::picture::headless::{Headless, Shot};
use crate::picture::options::{LookOptions, ShotOptions, Size};
use crate::picture::view::{Camera, Cast};
use crate::scene::{Frame, Moment, Scene};

const STEP: f64 = 1.0 / 60.0;
const DEFAULT_SIZE: Size = Size([1280, 720]);
/// Enough scattered times that the processor cannot learn their order.
const SCATTERED_TIMES: usize = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = "\
Without --clip, the first clip plays.

Examples:
  rigscope bench demo:hero --clip run
  rigscope bench knight.glb --instances 100 --quality low --json")]
pub(super) struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Leave out drawing, so that no adapter is needed
    #[arg(long)]
    no_draw: bool,
    /// The size of the picture [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    look: LookOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    load_ms: f64,
    pose_ns: f64,
    seek_ns: f64,
    crowd_ms: f64,
    frame_ms: Option<f64>,
    clip: Option<&'a str>,
    joints: usize,
    instances: usize,
    size: [u32; 2],
    adapter: Option<String>,
}

pub(super) fn run(Arguments { json, no_draw, size, input, look }: &Arguments) -> Result<Outcome> {
    let started = Instant::now();
    let (scene, mut moment) = input.load()?;
    let load_ms = started.elapsed().as_secs_f64() * 1e3;
    if moment.clip_id().is_none() && !moment.bind_pose && !scene.clips.is_empty() {
        moment.clip = Some(0);
    }
    let options = ShotOptions { size: size.or(Some(DEFAULT_SIZE)), look: look.clone(), ..Default::default() };
    let shot = Shot::still(&scene, moment, &options)?;
    let mut headless = (!no_draw).then(Headless::new).transpose()?;

    let duration = moment.clip_id().map_or(0.0, |clip| scene.clips[clip].duration).max(STEP);
    let played = |step: usize| (moment.time + step as f64 * STEP) % duration;
    let steps = ((duration / STEP).ceil() as usize).clamp(1 << 10, 1 << 16);
    let mut cast = Cast::default();
    let report = Report {
        load_ms,
        pose_ns: pose_seconds(&scene, moment, (0..steps).map(played).collect())? * 1e9,
        seek_ns: pose_seconds(&scene, moment, scattered().map(|share| share * duration).collect())? * 1e9,
        crowd_ms: typical_seconds(Duration::from_millis(300), |step| {
            cast.pose(&scene, moment.at(played(step)), &shot.look);
            black_box(&cast);
            Ok(())
        })? * 1e3,
        frame_ms: headless.as_mut().map(|headless| frame_ms(headless, &shot, played)).transpose()?,
        clip: moment.clip_id().map(|clip| scene.clips[clip].name.as_str()),
        joints: scene.asset().palette_len(),
        instances: shot.look.instances,
        size: shot.size,
        adapter: headless.map(|headless| headless.renderer.gpu.name()),
    };
    if *json { output::json(&report) } else { output::text(&report.text()) }.map(|()| Outcome::Done)
}

/// The time from a clip to a finished frame, at each of `times` in turn.
fn pose_seconds(scene: &Scene, moment: Moment, times: Vec<f64>) -> Result<f64> {
    let mut frame = Frame::default();
    let mut times = times.into_iter().cycle();
    // A round holds about the same work for any rig, and far more than reading the clock does.
    let round = (100_000 / (scene.asset().nodes.len() + scene.asset().palette_len()).max(1)).max(1);
    let seconds = typical_seconds(Duration::from_millis(200), |_| {
        for time in times.by_ref().take(round) {
            scene.evaluate_into(moment.at(time), &mut frame);
            black_box(&frame);
        }
        Ok(())
    });
    Ok(seconds? / round as f64)
}

/// The time to pose and draw one frame, until the adapter has finished it.
fn frame_ms(headless: &mut Headless, shot: &Shot, played: impl Fn(usize) -> f64) -> Result<f64> {
    let seconds = typical_seconds(Duration::from_millis(1500), |step| {
        let moment = shot.moments[0].at(played(step));
        let first_person = || shot.look.view(shot.scene, &shot.scene.evaluate(moment)).as_ref().map(Camera::from);
        let camera = shot.camera.or_else(first_person).unwrap_or_default();
        headless.draw(shot.scene, moment, &shot.look, &camera, shot.size)
    });
    Ok(seconds? * 1e3)
}

/// The median time of `work`, which is given the number of its run. The first run only warms up.
fn typical_seconds(budget: Duration, mut work: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    work(0)?;
    let started = Instant::now();
    let mut runs = Vec::new();
    while runs.len() < 3 || started.elapsed() < budget {
        let start = Instant::now();
        work(runs.len() + 1)?;
        runs.push(start.elapsed());
    }
    runs.sort_unstable();
    Ok(runs[runs.len() / 2].as_secs_f64())
}

/// Numbers from 0 to 1 in no order, from a xorshift generator.
fn scattered() -> impl Iterator<Item = f64> {
    let next = |&state: &u32| {
        let state = state ^ (state << 13);
        let state = state ^ (state >> 17);
        Some(state ^ (state << 5))
    };
    let states = std::iter::successors(Some(0x9e37_79b9), next);
    states.take(SCATTERED_TIMES).map(|state| f64::from(state) / f64::from(u32::MAX))
}

impl Report<'_> {
    fn text(&self) -> String {
        let row = |name: &str, value: f64, decimals: usize, unit: &str, what: String| {
            vec![name.to_owned(), output::fixed(value, decimals), unit.to_owned(), what]
        };
        let clip = self.clip.map_or("the rest pose".to_owned(), |clip| format!("`{clip}`"));
        let mut rows = vec![
            row("load", self.load_ms, 1, "ms", "reading and checking the files".to_owned()),
            row("pose", self.pose_ns, 0, "ns", format!("{clip} to a palette of {} joints, one thread", self.joints)),
            row("seek", self.seek_ns, 0, "ns", "the same at scattered times".to_owned()),
        ];
        if self.instances > 1 {
            rows.push(row("crowd", self.crowd_ms, 2, "ms", format!("posing {} instances", self.instances)));
        }
        if let Some((frame_ms, adapter)) = self.frame_ms.zip(self.adapter.as_ref()) {
            let [width, height] = self.size;
            rows.push(row("frame", frame_ms, 1, "ms", format!("posing and drawing {width}x{height} on {adapter}")));
        }
        output::table(&rows, 1..2)
    }
}
