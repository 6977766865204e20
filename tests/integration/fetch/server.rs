//! An HTTP server on loopback that gives its answers in turn, and then repeats the last.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Copy)]
pub enum Answer {
    Whole,
    /// Half of the body, and then the connection closes.
    Cut,
    /// Half of the body, and then nothing until the client goes.
    Stalled,
    Redirect,
    /// To the server at this port.
    RedirectTo(u16),
    Status(u16),
    /// 429, with this `Retry-After`.
    Busy(&'static str),
}

#[derive(Default)]
struct State {
    answers: Vec<Answer>,
    body: Vec<u8>,
    requests: Vec<String>,
}

pub struct Server {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            state: Arc::default(),
        };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                serve(stream, &state);
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}/r.tgz", self.address)
    }

    pub fn answer(&self, answers: &[Answer], body: Vec<u8>) {
        let mut state = self.state.lock().unwrap();
        state.answers = answers.to_vec();
        state.body = body;
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let mut state = state.lock().unwrap();
    let answer = state.answers.get(state.requests.len());
    let answer = *answer
        .or(state.answers.last())
        .unwrap_or(&Answer::Status(404));
    let body = &state.body;
    let (status, length, sent) = match answer {
        Answer::Whole => (200, body.len(), body.len()),
        Answer::Cut | Answer::Stalled => (200, body.len(), body.len() / 2),
        Answer::Redirect | Answer::RedirectTo(_) => (302, 0, 0),
        Answer::Busy(_) => (429, 0, 0),
        Answer::Status(status) => (status, 0, 0),
    };
    let header = match answer {
        Answer::RedirectTo(port) => format!("Location: http://127.0.0.1:{port}/moved"),
        Answer::Busy(pause) => format!("Retry-After: {pause}"),
        _ => "Location: /moved".to_owned(),
    };
    _ = write!(
        stream,
        "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\n{header}\r\n\
         Connection: close\r\n\r\n"
    );
    _ = stream.write_all(&body[..sent]);
    state.requests.push(head.join("\n"));
    drop(state);
    if matches!(answer, Answer::Stalled) {
        _ = stream.read(&mut [0]);
    }
}
