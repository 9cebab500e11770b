//! The window: winit's event loop, which sleeps unless egui asks for a frame.

mod graphics;
mod screen;

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

#[cfg(test)]
pub(crate) use self::graphics::Graphics;
use self::screen::{Acquired, Screen};
use crate::app::session::settings;
use crate::app::ui::{Start, Workbench};
use crate::base::diagnostic::{Error, Result};

/// How long after a failed frame the next is tried.
const RETRY: Duration = Duration::from_millis(100);

/// Opens the window and runs until it is closed.
pub(crate) fn run(start: Start) -> Result<()> {
    let context = egui::Context::default();
    let mut bench = Workbench::new(&context, settings::home())?;
    let first_load = bench.start(start);
    let events = match event_loop() {
        Ok(events) => events,
        Err(error) => {
            // Bad input is the more useful thing to hear about.
            first_load.recv().unwrap_or(Ok(()))?;
            let hint = "run it on a desktop or under `xvfb-run`, or use `rigscope shot FILE -o out.png`, which needs no display";
            let reason = error.to_string();
            return Err(Error::graphics(format!("no display: {}", reason.rsplit(": ").next().unwrap_or_default()))
                .with_hint(hint));
        }
    };
    // A file that fails at once is a command-line error. One that takes its time gets a window with progress.
    first_load.recv_timeout(Duration::from_millis(400)).unwrap_or(Ok(()))?;
    let proxy = events.create_proxy();
    context.set_request_repaint_callback(move |request| {
        if let Some(when) = Instant::now().checked_add(request.delay) {
            _ = proxy.send_event(when);
        }
    });
    let mut app = App { context, bench, window: None, wake_at: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(|error| Error::graphics(format!("the display was lost: {error}")))?;
    app.outcome
}

fn event_loop() -> Result<EventLoop<Instant>, EventLoopError> {
    let mut builder = EventLoop::with_user_event();
    // winit would choose Wayland, where it reports no dropped files.
    #[cfg(all(unix, not(target_os = "macos")))]
    if crate::app::session::desktop::offers_x11() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The default menu takes Cmd+Q for itself, and quits without our question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

struct App {
    context: egui::Context,
    bench: Workbench,
    window: Option<(Screen, egui_winit::State)>,
    wake_at: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn open_window(&self, events: &ActiveEventLoop) -> Result<(Screen, egui_winit::State)> {
        let [width, height] = self.bench.settings.window.map(|side| side.clamp(480.0, 8_192.0));
        let mut size = LogicalSize::new(width, height);
        if let Some(monitor) = events.primary_monitor().filter(|monitor| monitor.size().width > 0) {
            let room: LogicalSize<f32> = monitor.size().to_logical(monitor.scale_factor());
            size = LogicalSize::new(width.min(room.width), height.min(room.height));
        }
        let attributes = Window::default_attributes()
            .with_title("rigscope")
            .with_inner_size(size)
            .with_min_inner_size(LogicalSize::new(640, 420));
        let window = Arc::new(
            events
                .create_window(attributes)
                .map_err(|error| Error::graphics(format!("no window could be opened: {error}")))?,
        );
        let screen = Screen::new(window.clone(), events.owned_display_handle())?;
        let side = screen.graphics().renderer.gpu.largest_texture() as usize;
        let input = egui_winit::State::new(
            self.context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(side),
        );
        Ok((screen, input))
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some((screen, input)) = self.window.take() else { return Ok(()) };
        let (screen, input) = self.window.insert((screen.recovered()?, input));
        let surface = match screen.acquire() {
            Acquired::Texture(texture) => texture,
            Acquired::Unseen => return Ok(()),
            Acquired::NotYet => {
                // Asking egui would not do: it takes the frame that it last asked for to be still on its way.
                self.wake_at = Some(Instant::now() + RETRY);
                return Ok(());
            }
        };
        let started = Instant::now();
        screen.graphics().introduce(&mut self.bench);
        let mut output = self.context.run_ui(input.take_egui_input(&screen.window), |ui| self.bench.show(ui));
        input.handle_platform_output(&screen.window, std::mem::take(&mut output.platform_output));
        screen.set_title(self.bench.title());
        screen.present(surface, &self.context, &mut output, &mut self.bench);
        self.bench.frame_took(started.elapsed());
        if self.bench.has_quit() {
            events.exit();
        }
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }

    fn request_frame(&self) {
        if let Some((screen, _)) = &self.window {
            screen.window.request_redraw();
        }
    }
}

impl ApplicationHandler<Instant> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open_window(events).map(|window| self.window = Some(window));
            self.stop_on_error(events, opened);
            self.request_frame();
        }
    }

    /// egui wants a frame at this time.
    fn user_event(&mut self, _: &ActiveEventLoop, when: Instant) {
        self.wake_at = Some(self.wake_at.map_or(when, |other| other.min(when)));
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if self.wake_at.take_if(|when| *when <= Instant::now()).is_some() {
            self.request_frame();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((screen, input)) = &mut self.window else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = self.frame(events);
                self.stop_on_error(events, drawn);
            }
            WindowEvent::CloseRequested => {
                self.bench.ask_to_quit();
                if self.bench.has_quit() { events.exit() } else { screen.window.request_redraw() }
            }
            WindowEvent::Destroyed => events.exit(),
            event => {
                if let WindowEvent::Occluded(is_hidden) = event {
                    screen.is_hidden = is_hidden;
                }
                if input.on_window_event(&screen.window, &event).repaint {
                    screen.window.request_redraw();
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(self.wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.bench.shut_down();
        // The clipboard and the surface must go while the display is still there.
        if let Some((screen, input)) = self.window.take() {
            drop(input);
            screen.close();
        }
    }
}
