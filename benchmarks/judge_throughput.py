"""How near `eval` with a judge comes to the rate that the server's delay allows.

    python benchmarks/judge_throughput.py

A loopback server, in a process of its own, answers every request after a fixed delay. The rate is
taken between the first request and the last reply, so it leaves out the command's start-up. The
reply cache and the run folder are written as usual.
"""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

_BODY = json.dumps(
    {
        "choices": [{"message": {"content": "They agree. " * 30 + "\nFinal Judgment: Yes"}}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 100},
    }
).encode()
_RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
    len(_BODY),
    _BODY,
)


def write_rows(path: Path, count: int) -> None:
    with path.open("w") as file:
        for number in range(count):
            completion = "One more step of the working. " * 65 + f"So it is {number}."
            row = {"question": f"What is {number} + 0?", "answer": str(number)}
            print(json.dumps(row | {"completion": completion, "gold_correct": True}), file=file)


async def measure(rows: Path, delay: float, concurrency: int) -> list[float]:
    """The time of each request's arrival."""
    arrivals = []

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
                arrivals.append(time.perf_counter())
                await asyncio.sleep(delay)
                writer.write(_RESPONSE)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        command = [sys.executable, "-m", "verifybench", "eval", rows, "-v", "judge:any", "--json"]
        command += ["--base-url", url, "--concurrency", str(concurrency), "--cache", "cache"]
        variables = {name: value for name, value in os.environ.items() if "OPENAI" not in name}
        done = await asyncio.to_thread(
            subprocess.run, command, cwd=rows.parent, env=variables, stdout=subprocess.PIPE
        )
    if done.returncode or json.loads(done.stdout)["verifiers"][0]["failures"]:
        sys.exit("The run had failures.")
    return arrivals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=6400)
    parser.add_argument("--delay", type=float, default=0.1, help="seconds for each reply")
    parser.add_argument("--concurrency", type=int, default=64)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows.jsonl"
        write_rows(rows, options.rows)
        arrivals = asyncio.run(measure(rows, options.delay, options.concurrency))
    rate = options.rows / (arrivals[-1] + options.delay - arrivals[0])
    ideal = options.concurrency / options.delay
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(arrivals):,} requests for {options.rows:,} rows")
    print(f"{rate:,.0f} rows a second: {rate / ideal:.1%} of the ideal {ideal:,.0f}")
    print(f"{(used.ru_utime + used.ru_stime) / options.rows * 1000:.2f} ms of CPU a row, in all")


if __name__ == "__main__":
    main()
