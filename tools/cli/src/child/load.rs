//! `--load COMMAND`: a shell command that drives a server, from the moment that it listens.

use std::fs;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

/// With whatever it has started, it is killed when it is dropped.
pub struct Load {
    command: Command,
    listening_file: PathBuf,
    shell: Option<Child>,
}

impl Load {
    /// Has `server` say where it listens, in a file in `folder`. `output` takes what the load prints.
    pub fn prepare(
        script: &str,
        server: &mut Command,
        folder: &Path,
        output: impl Fn() -> io::Result<Stdio>,
    ) -> io::Result<Self> {
        let listening_file = folder.join("listening");
        server.env(caroni_node::LISTENING_FILE_VARIABLE, &listening_file);
        let mut command = Command::new("sh");
        command.args(["-c", script]).process_group(0);
        command.stdin(Stdio::null()).stdout(output()?).stderr(output()?);
        Ok(Self { command, listening_file, shell: None })
    }

    pub fn has_started(&self) -> bool {
        self.shell.is_some()
    }

    /// Starts the command if the server has begun to listen, and tells how it ended, once it has.
    pub fn poll(&mut self) -> io::Result<Option<ExitStatus>> {
        if let Some(shell) = &mut self.shell {
            return shell.try_wait();
        }
        let lines = match fs::read_to_string(&self.listening_file) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            lines => lines?,
        };
        if let Some((address, _)) = lines.split_once('\n') {
            self.shell = Some(self.command.envs(environment(address)).spawn()?);
        }
        Ok(None)
    }
}

/// Tells the command where the server is. What is not an IP address is the path of a socket.
fn environment(address: &str) -> Vec<(&'static str, String)> {
    let Ok(mut address) = address.parse::<SocketAddr>() else {
        return vec![("SOCKET", address.into())];
    };
    if address.ip() == Ipv4Addr::UNSPECIFIED || address.ip() == Ipv6Addr::UNSPECIFIED {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    vec![("PORT", address.port().to_string()), ("URL", format!("http://{address}"))]
}

impl Drop for Load {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.shell {
            // This fails if the whole group has ended.
            let _ = killpg(Pid::from_raw(shell.id().cast_signed()), Signal::SIGKILL);
            let _ = shell.wait();
        }
    }
}
