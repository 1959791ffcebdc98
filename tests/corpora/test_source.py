import io
import random
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexiseg.corpora.download import ATTEMPTS
from lexiseg.corpora.source import Source, digest_of
from lexiseg.errors import LexisegError

TEXTS = {"all/a.txt": "ŋa mba\n", "all/b.txt": random.Random(0).randbytes(20_000).hex()}


def archive(texts, top="corpus-1234"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in texts.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, wanted = self.server, self.headers["Range"]
        start = int(wanted[6:-1]) if wanted and server.ranges else 0
        server.starts.append(start)
        if start >= len(server.body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(server.body) - start))
        self.end_headers()
        cut = len(server.starts) <= server.breaks
        self.wfile.write(server.body[start : start + 1000 if cut else None])

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("lexiseg.corpora.source._cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("LEXISEG_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.starts, server.breaks, server.ranges = archive(TEXTS), [], 0, True
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def source(server):
    url = f"http://127.0.0.1:{server.server_port}/corpus.tar.gz"
    return Source("corpus.tar.gz", url, r"all/\w+\.txt", digest_of(TEXTS))


def test_jobs_that_ask_at_once_share_one_download(source, server, capsys):
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: source.read(), range(3))) == [TEXTS] * 3
    assert source.read() == TEXTS
    assert server.starts == [0]
    assert "Downloading corpus.tar.gz" in capsys.readouterr().err


@pytest.mark.parametrize(("ranges", "starts"), [(True, [0, 1000, 2000]), (False, [0, 0, 0])])
def test_a_broken_connection_is_taken_up_again(source, server, ranges, starts):
    server.breaks, server.ranges = 2, ranges
    assert source.read() == TEXTS
    assert server.starts == starts


def test_an_interrupted_download_is_not_taken_for_whole_and_goes_on_later(source, server, cache):
    server.breaks = ATTEMPTS
    with pytest.raises(LexisegError, match="kept breaking"):
        source.read()
    assert not (cache / source.file).exists()
    assert source.read() == TEXTS
    assert server.starts[-1] == 1000 * ATTEMPTS


def test_a_download_stopped_after_its_last_byte_still_ends(source, server, cache):
    cache.mkdir()
    (cache / "corpus.tar.gz.part").write_bytes(server.body)
    assert source.read() == TEXTS


def test_without_a_network_the_message_says_which_file_goes_where(source, cache):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/corpus.tar.gz"
        with pytest.raises(LexisegError) as error:
            replace(source, url=url).read()
    assert all(part in str(error.value) for part in (url, str(cache / source.file), "LEXISEG_DATA"))


def test_a_repacked_archive_in_the_data_folder_is_used_and_left_alone(source, server, tmp_path):
    (tmp_path / source.file).write_bytes(archive({"../../out.txt": "x", **TEXTS}, top="other"))
    assert source.read() == TEXTS
    assert not server.starts
    assert {path.name for path in tmp_path.iterdir()} == {source.file, "cache"}


def test_a_cache_that_cannot_be_written_is_done_without(source, tmp_path, cache):
    (tmp_path / source.file).write_bytes(archive(TEXTS))
    cache.touch()
    assert source.read() == TEXTS


@pytest.mark.parametrize(
    "content",
    [archive({**TEXTS, "all/a.txt": "ŋamba"}), archive(TEXTS)[:5000], b"<html>"],
    ids=["edited", "cut short", "no archive"],
)
def test_other_content_is_refused_even_after_a_good_read(source, tmp_path, content):
    (tmp_path / source.file).write_bytes(archive(TEXTS))
    source.read()
    (tmp_path / source.file).write_bytes(content)
    with pytest.raises(LexisegError, match="damaged or is another version"):
        source.read()
