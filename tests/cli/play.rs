//! `play`, through a pseudo-terminal.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::harness::{Folder, Running, Start};

const LEFT: &str = "\u{1b}[D";
const RIGHT: &str = "\u{1b}[C";

struct Terminal {
    child: Running,
    screen: File,
    shown: Receiver<u8>,
    /// What it has shown since the last thing that was waited for.
    unread: Vec<u8>,
    _folder: Folder,
}

impl Terminal {
    fn playing(pack: &str, flags: &str) -> Self {
        let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&screen, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
        let name = ptsname(&screen, Vec::new()).unwrap().into_string().unwrap();
        let other_end = || File::options().read(true).write(true).open(&name).unwrap();
        let folder = Folder::empty();
        let mut command = folder
            .write("pack", pack)
            .command(&format!("play pack --color never {flags}"));
        let child = command
            .stdin(other_end())
            .stdout(other_end())
            .stderr(other_end())
            .start();
        drop(command);
        let screen = File::from(screen);
        let (sender, shown) = mpsc::channel();
        let bytes = BufReader::new(screen.try_clone().unwrap()).bytes();
        std::thread::spawn(move || {
            bytes
                .map_while(Result::ok)
                .try_for_each(|byte| sender.send(byte))
        });
        let mut terminal = Self {
            child,
            screen,
            shown,
            unread: Vec::new(),
            _folder: folder,
        };
        terminal.press("", "q quit");
        terminal
    }

    /// Types `keys`, and reads until `wanted` is shown.
    #[track_caller]
    fn press(&mut self, keys: &str, wanted: &str) {
        self.screen.write_all(keys.as_bytes()).unwrap();
        while !self.unread.ends_with(wanted.as_bytes()) {
            let Ok(byte) = self.shown.recv_timeout(Duration::from_secs(30)) else {
                _ = self.child.kill();
                panic!("no {wanted:?} in {}", String::from_utf8_lossy(&self.unread));
            };
            self.unread.push(byte);
        }
        self.unread.clear();
    }

    fn exit(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

#[test]
fn a_board_is_played_with_undo_restart_a_warning_and_a_hint() {
    let mut terminal = Terminal::playing("Ledge;.a.../.X..a/.XXXX;2", "--warn");
    terminal.press(&format!(" {LEFT}"), "can't be won from here");
    terminal.press("u", "0 moves (par 2)");
    terminal.press(&format!(" {RIGHT}"), "1 move (par 2)");
    terminal.press("r", "0 moves");
    terminal.press("h", "That wins in 2 moves.");
    terminal.press(
        &format!("r {RIGHT} {RIGHT}"),
        "level 1 Ledge: solved in 2 moves (par 2)\r\n  bAcB",
    );
    assert_eq!(terminal.exit(), Some(0));
}

#[test]
fn tubes_are_played_by_number_and_the_moves_outlast_ctrl_c() {
    let mut terminal = Terminal::playing(
        r#"[{"tubes": ["ab", "ba", ""]}, {"tubes": ["cd", "dc", ""]}]"#,
        "",
    );
    terminal.press("12", "Tube 2 can't be used");
    terminal.press("132123", "Solved!");
    terminal.press("n23", "level 2: 1 move");
    terminal.press("\u{3}", "\u{1b}[?1049l");
    terminal.press(
        "",
        "solved in 3 moves\r\n  1>3 2>1 2>3\r\nlevel 2: 1 move\r\n  2>3",
    );
    assert_eq!(terminal.exit(), Some(130));
}

#[test]
fn without_a_terminal_it_says_what_to_use() {
    Folder::new().run("play packs").says(2, "--after");
}
