"""The hooks of a pytest run that judges a server."""

import os
import shlex
import shutil
import signal
import tempfile
import threading
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from wirejudge.errors import UsageError
from wirejudge.process import command
from wirejudge.process.launcher import Habits
from wirejudge.pytest_face.items import CheckItem, SuiteCollector, TranscriptCollector
from wirejudge.pytest_face.run import Run
from wirejudge.reports import failure, formats, github, terminal
from wirejudge.results import Result
from wirejudge.run import selection
from wirejudge.run.job import COMMAND_VARIABLE, Job, choose_seed, client_settings, deadline_in, parse_settings
from wirejudge.run.registry import find_suite, protocols, suite_with
from wirejudge.run.schedule import interim
from wirejudge.wire.breach import Breach
from wirejudge.wire.sessions import Sessions


def _job(option: Any, protocol: str | None, server: str | None) -> Job:
    suite = find_suite(protocol)
    if option.wj_client is not None and option.wj_command is not None:
        raise UsageError("Give --server-cmd or --client-cmd, not both.")
    settings = parse_settings(suite, [*option.wj_set, *([] if option.wj_client is None else client_settings(suite))])
    job = Job(
        protocol or suite.name,
        shlex.join(suite_with(protocol, settings).reference) if server is None else server,
        folder=str(Path.cwd()),
        server_port=option.wj_server_port,
        settings=settings,
        timeout_scale=option.wj_timeout_scale,
        jobs=option.wj_jobs,
        alone=option.wj_alone,
        out=option.wj_out,
        deadline=deadline_in(option.wj_deadline),
        seed=choose_seed(option.wj_seed, option.wj_fuzz) or 0,
        fuzz=option.wj_fuzz if suite.can_fuzz or server else None,
    )
    command.split(job.command)
    return job


class Judging:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        server = option.wj_command if option.wj_command is not None else os.environ.get(COMMAND_VARIABLE) or None
        server = server if option.wj_client is None else option.wj_client
        self._config = config
        self._has_server = server is not None
        self._has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
        self._is_worker = hasattr(config, "workerinput")
        self._results: list[Result] = []
        self._sessions: Sessions | None = None
        given = config.args if self._has_paths else []
        protocol = option.wj_protocol or (selection.protocol_in(given) if self._has_server else None)
        names = [protocol] if self._has_server or protocol else protocols()
        try:
            jobs = [_job(option, name, server) for name in names]
            self._ids = {job.suite.name: [each for each in given if selection.is_id(job, each)] for job in jobs}
            jobs = [selection.selecting(job, ids) if (ids := self._ids[job.suite.name]) else job for job in jobs]
            self._reports = formats.requested(lambda name: getattr(option, f"wj_{name}"))
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        if not self._is_worker and not option.collectonly:
            formats.write(self._reports, interim(jobs[0]), interim=True)
        self._shared: str | None = getattr(config, "workerinput", {}).get("wj_shared")
        if not self._is_worker and getattr(option, "dist", "no") != "no":
            self._shared = tempfile.mkdtemp(prefix="wirejudge-")
        jobs.sort(key=lambda job: not job.suite.default)
        self._runs = [
            Run(job, Path(self._shared, f"{job.suite.name}.result") if self._shared else None) for job in jobs
        ]
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that servers are stopped

    def sessions(self) -> Sessions:
        """For the fixtures. It is kept, so that what one test learns of the server serves the next."""
        self._sessions = self._sessions or self._runs[0].job.sessions(Habits(), alone=False)
        return self._sessions

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["wj_shared"] = self._shared

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        if self._has_server and not self._has_paths:
            self._config.args = []
        paths = [each for each in self._config.args if not any(each in ids for ids in self._ids.values())]
        self._config.args = [str(selection.file_in(each)) if each.startswith("transcript/") else each for each in paths]
        return (yield)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix != ".transcript" or file_path.name.startswith("."):
            return None
        named = parent.session.isinitpath(file_path) or parent.session.isinitpath(file_path.parent)
        saved_failure = file_path.parent.name == Path(self._config.option.wj_out).name
        if named or (self._has_server and not saved_failure):
            return TranscriptCollector.from_parent(parent, path=file_path, run=self._runs[0])
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, object, object]:
        nothing_else = self._has_server and not items and not session.testsfailed
        with_suite = not self._has_paths or self._config.option.wj_suite or nothing_else
        collected = [run for run in self._runs if self._ids[run.job.suite.name]] or self._runs * bool(with_suite)
        for run in collected:
            name = run.job.suite.name
            items += session.genitems(SuiteCollector.from_parent(session, name=name, nodeid=name, run=run))
        outcome = yield
        for run in self._runs:
            selected = frozenset(item.check.id for item in items if isinstance(item, CheckItem) and item.run is run)
            run.job = replace(run.job, selected=selected, only_transcripts=run not in collected)
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A fault of the server is shown as a conversation and the line of the test, not as our traceback."""
        report = yield
        if report.failed and call.excinfo and isinstance(error := call.excinfo.value, Breach | UsageError):
            lines = failure.evidence(error.evidence) if isinstance(error, Breach) else [str(error)]
            places = [f"At {item.path.name}:{at.lineno + 1}." for at in call.excinfo.traceback if at.path == item.path]
            report.longrepr = "\n".join([*lines, "", *places[-1:]])
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._results = [result for run in self._runs if (result := run.finish())]
        if self._is_worker or not self._results:
            return
        formats.write(self._reports, self._results[0])
        if session.exitstatus == pytest.ExitCode.OK and any(result.exit_status for result in self._results):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED  # what was selected is blocked

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for result in self._results:
            terminalreporter.section(f"wirejudge: {result.protocol}")
            unseen = () if terminalreporter.stats.get("failed") else terminal.failures(result)
            for text, colour in (*unseen, *terminal.table(result, shutil.get_terminal_size((200, 0)).columns)):
                terminalreporter.line(text, **{colour: True} if colour else {})
            for annotation in github.publish(result):
                terminalreporter.line(annotation)

    def pytest_unconfigure(self) -> None:
        if self._shared and not self._is_worker:
            shutil.rmtree(self._shared, ignore_errors=True)
