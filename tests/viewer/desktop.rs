//! A virtual display for the real window, driven with xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::*;

pub const WITH_BAT: &str = "format = 1\nmodel = 'demo:hero.glb'\n\n[sockets.hand]\nbone = 'hand.R'\n\n\
                            [props.bat]\nmodel = 'demo:bat.glb'\nsocket = 'hand'\n";

/// A process that is killed when this is dropped.
pub struct Killed(pub Child);

impl Killed {
    /// Waits for it to end by itself.
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap())?.code()
    }
}

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    display: String,
    _server: Killed,
}

impl Desktop {
    pub fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1400x800x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Killed(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is needed; scripts/test installs it"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        Run::of(Command::new("xdotool").env("DISPLAY", &self.display).args(arguments.split(' ')))
            .stdout
            .trim()
            .to_owned()
    }

    pub fn click(&self, at: &str) {
        self.xdotool(&format!("mousemove {at} sleep 0.3 click 1"));
    }

    /// Waits for a window whose title has this text, and gives its id.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let titled = || {
            let window = self.xdotool("search --name rigscope");
            self.xdotool(&format!("getwindowname {window}")).contains(text).then_some(window)
        };
        eventually(titled).unwrap_or_else(|| panic!("no window's title has `{text}`"))
    }

    /// The program on this desktop, with its settings in `folder`, and no dialogs but its own.
    pub fn program(&self, folder: &Folder) -> Command {
        let mut program = command(&folder.path(""));
        program.env("DISPLAY", &self.display).env("RIGSCOPE_HOME", folder.path("home"));
        program.env_remove("DBUS_SESSION_BUS_ADDRESS");
        program
    }

    /// Opens `s.rig.toml`, paused and with its bat selected, and gives the window the keys.
    #[track_caller]
    pub fn open(&self, program: &mut Command) -> Killed {
        let arguments = ["s.rig.toml", "--time", "0", "--quality", "low", "--bone", "bat"];
        let program = Killed(program.args(arguments).spawn().unwrap());
        let window = self.wait_for("– bat –");
        self.xdotool(&format!("windowfocus --sync {window} sleep 0.3"));
        program
    }

    /// Makes an edit, and waits until the frames that follow it have begun.
    #[track_caller]
    pub fn delete_the_bat(&self) {
        self.xdotool("key Delete");
        self.wait_for("•");
        self.xdotool("key m");
        self.wait_for("mirrored");
    }

    /// Answers the question about edits from before a crash.
    #[track_caller]
    pub fn restore(&self) {
        self.xdotool("key Return");
        self.wait_for("•");
    }

    #[track_caller]
    pub fn save_and_quit(&self, mut program: Killed) {
        self.xdotool("key ctrl+s sleep 0.5 key ctrl+q");
        assert_eq!(program.exit_code(), Some(0));
    }
}

/// Asks again and again, and gives up only after far longer than any machine needs.
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    (0..900).find_map(|_| {
        std::thread::sleep(Duration::from_millis(100));
        ask()
    })
}
