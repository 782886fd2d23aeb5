"""Serves `/healthz` and `/metrics`, when `METRICS_PORT` is set."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.discord_ui.client import Client
from bot.host.host import Host
from bot.ops.config import BadSetting, origin_of
from bot.storage.database import DATABASE_FAULTS

LAG_PROBE_INTERVAL = 0.5
HEALTH_TIMEOUT = 2.0
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)


class _HostFigures(Collector):
    def __init__(self, host: Host) -> None:
        self._host = host

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily("lamplighter_turns", "Turns played.", value=self._host.services.turns_played)
        pool = self._host.services.workers
        yield CounterMetricFamily("lamplighter_jobs", "Jobs given to a worker.", value=pool.jobs_run)
        yield CounterMetricFamily("lamplighter_busy", "Jobs refused for want of a worker.", value=pool.jobs_refused)
        yield GaugeMetricFamily("lamplighter_jobs_waiting", "Jobs waiting for a worker.", value=pool.lanes.waiting)
        yield GaugeMetricFamily("lamplighter_workers", "Worker processes alive.", value=len(pool.workers))


class Monitor(logging.Handler):
    """Collects the metrics. It is also a log handler, because whatever is logged as an error counts as one."""

    def __init__(self, bot: Client) -> None:
        super().__init__(logging.ERROR)
        self._bot = bot
        self._registry = registry = CollectorRegistry()
        registry.register(_HostFigures(bot.dispatcher.host))
        ProcessCollector(registry=registry)
        self._answers = Histogram(
            "lamplighter_answer_seconds", "From an interaction to its answer.", buckets=_BUCKETS, registry=registry
        )
        self._lag = Histogram(
            "lamplighter_event_loop_lag_seconds", "How late a timer fires.", buckets=_BUCKETS, registry=registry
        )
        self._late = Counter("lamplighter_late_answers", "Answers that had to be deferred.", registry=registry)
        self._errors = Counter("lamplighter_errors", "Errors logged.", registry=registry)

    def emit(self, record: logging.LogRecord) -> None:
        self._errors.inc()

    def answered(self, seconds: float, late: bool) -> None:
        self._answers.observe(seconds)
        if late:
            self._late.inc()

    async def watch_lag(self) -> None:
        while True:
            due = time.monotonic() + LAG_PROBE_INTERVAL
            await asyncio.sleep(LAG_PROBE_INTERVAL)
            self._lag.observe(max(0.0, time.monotonic() - due))

    async def metrics(self, request: web.Request) -> web.Response:
        content_type = "text/plain; version=0.0.4; charset=utf-8"
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": content_type})

    async def health(self, request: web.Request) -> web.Response:
        shards = self._bot.shards.values()
        checks = {
            "gateway": bool(shards) and not any(shard.is_closed() for shard in shards),
            "database": await self._can_write(),
        }
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    async def _can_write(self) -> bool:
        try:
            async with asyncio.timeout(HEALTH_TIMEOUT), self._bot.dispatcher.host.services.db.transaction() as tx:
                await tx.query("SELECT 1")
        except (*DATABASE_FAULTS, TimeoutError):
            return False
        return True


@asynccontextmanager
async def monitored(bot: Client, host: str, port: int) -> AsyncIterator[None]:
    monitor, app = Monitor(bot), web.Application()
    app.add_routes([web.get("/healthz", monitor.health), web.get("/metrics", monitor.metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    watching = asyncio.create_task(monitor.watch_lag())
    bot.dispatcher.on_answer.append(monitor.answered)
    logging.getLogger().addHandler(monitor)
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise BadSetting(
                f"METRICS_PORT {port} on {host} cannot be used: {error.strerror}. Choose another. "
                + origin_of("METRICS_PORT")
            ) from None
        yield
    finally:
        logging.getLogger().removeHandler(monitor)
        watching.cancel()
        await runner.cleanup()
