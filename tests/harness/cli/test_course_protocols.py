"""The example suites for a key-value store, HTTP and IRC, on real servers and on their own faulty ones."""

import os
import pickle
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.judging import PATIENCE, WIREJUDGE, environment, judge, play, python_command, run_cli
from tests.programs import need
from wirejudge.errors import UsageError
from wirejudge.grading import assignment_file
from wirejudge.grading.assignment import job_for
from wirejudge.grading.examiner import Order, read_file
from wirejudge.grading.machine import grade_one
from wirejudge.run.folder_suite import files_of, load

EXAMPLES = Path(__file__).parents[3] / "examples"
NGINX, NGIRCD = "nginx -e stderr -p {files} -c nginx.conf", "ngircd --nodaemon --config {files}/ngircd.conf"
REAL = {
    "redis": ("kv", "redis-server --save '' --bind 127.0.0.1 --port {port}"),
    "nginx": ("http", NGINX),
    "http.server": ("http", f"{sys.executable} -m http.server -p HTTP/1.1 -b 127.0.0.1 -d {{files}}/www {{port}}"),
    "ngircd": ("irc", NGIRCD),
}
ENDLESS = """
import socket, sys
client = socket.create_server(("127.0.0.1", int(sys.argv[2]))).accept()[0]
client.recv(999)
client.sendall(b"HTTP/1.1 200 OK\\r\\n" + sys.argv[1].encode() + b"\\r\\n" * (1 + ("Length" in sys.argv[1])))
while True:
    client.sendall(b"A: b\\r\\n" * 9999)
"""


@pytest.mark.parametrize(("protocol", "command"), REAL.values(), ids=REAL)
def test_a_real_server_gets_full_marks(protocol, command):
    need(command.split()[0])
    result = judge(command, str(EXAMPLES / protocol))
    assert (result.score, result.faults(), result.exit_status) == (100, [], 0)


@pytest.mark.parametrize(
    ("protocol", "fault", "rule"),
    [("kv", "bare-lf", "stream.crlf"), ("http", "head-body", "head"), ("irc", "first-word", "privmsg.text")],
)
def test_a_fault_costs_its_rule(protocol, fault, rule):
    result = judge(python_command(EXAMPLES / protocol / "server.py", "--fault", fault), str(EXAMPLES / protocol))
    assert {each.id: each.verdict for each in result.rules if each.verdict != "pass"} == {rule: "fail"}


@pytest.mark.parametrize(
    ("protocol", "command", "typed"),
    [("http", NGINX, "GET /hello.txt\nGET /none\n"), ("irc", NGIRCD, "NICK ann\nUSER ann 0 * :A\nJOIN #tea\n")],
    ids=["nginx", "ngircd"],
)
def test_a_recording_passes_on_its_own_server(tmp_path, protocol, command, typed):
    need(command.split()[0])
    shutil.copytree(EXAMPLES / protocol / "files", tmp_path / "files")
    (tmp_path / "protocol.toml").write_text(f'framing = "{protocol}"\nfiles = "files"\n[[rule]]\nid = "a"\n')
    record = [*WIREJUDGE, "play", ".", "--rule", "a", "--server-cmd", command, "--record", "a.transcript"]
    subprocess.run(record, input=typed.encode(), cwd=tmp_path, env=environment(), timeout=PATIENCE, check=True)
    assert (tmp_path / "a.transcript").read_text().count(" < ") >= 2
    done = run_cli(tmp_path, "check", "--protocol", ".", "--server-cmd", command)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("header", "cause"), [(f"Content-Length:{2**40}", "the limit"), ("A:b", "headers of more")])
def test_a_response_without_end_is_the_servers_failure(tmp_path, header, cause):
    (tmp_path / "s.py").write_text(ENDLESS)
    result = play(python_command(tmp_path / "s.py", header), "A > GET /\nA < 200\n", protocol=str(EXAMPLES / "http"))
    assert cause in result.faults()[0][1].message


@pytest.mark.parametrize("isolation", ["bubblewrap", "user"])
def test_the_servers_files_reach_an_isolated_server_on_another_machine(tmp_path, isolation):
    if isolation == "user" and os.geteuid():
        pytest.skip("only root can run code as another user")
    need("bwrap")
    folder = shutil.copytree(EXAMPLES / "http", tmp_path / "http")
    text = f'protocol = "http"\nrun = "python3 server.py"\nfiles = ["server.py"]\nisolation = "{isolation}"\n'
    (tmp_path / "assignment.toml").write_text(text)
    assignment = assignment_file.load(tmp_path / "assignment.toml")
    brought = {str(path.relative_to(folder)): read_file(path) for path in files_of(folder)}
    sent = pickle.dumps(Order(assignment, {"server.py": brought["server.py"]}, job_for(assignment), (), "t", brought))
    shutil.rmtree(folder)
    assert grade_one(pickle.loads(sent), version("wirejudge")).result.score == 100


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.transcript", 'rule: a\nA > x\nA reads "{file:gone}"\n', "a.transcript:3: there is no file 'gone'"),
        ("a.transcript", "rule: a\nunless: a\nA > x\n", "a.transcript:2: 'a' must be above"),
        ("protocol.toml", 'format = 2\n[[rule]]\nid = "a"\nflaws = ["crlf"]\n', "protocol.toml:4: there is no flaw"),
        ("protocol.toml", 'files = "none"\n[[rule]]\nid = "a"\n', "protocol.toml:1: 'none' must be a folder"),
        ("protocol.toml", 'solution = "x"\n[[rule]]\nid = "a"\nshapes = ["{k}"]\n', "protocol.toml:4: {k} is not in"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, name, text, error):
    (tmp_path / "protocol.toml").write_text('framing = "crlf"\n[[rule]]\nid = "a"\n')
    (tmp_path / "a.transcript").write_text("rule: a\nA > x\n")
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError) as raised:
        load(tmp_path)
    assert error in str(raised.value)
