"""The local server's configuration: loopback only, silent to the outside, and sized to the machine."""

import os
import socket
import sys
from contextlib import ExitStack, suppress

import psutil

from ideagraph_cypher.guide import guide_file, style

# For a process that does not live long enough to repay Java's optimising compiler.
BRIEF = ["-XX:TieredStopAtLevel=1"]


def jvm_flags() -> list[str]:
    return [
        "-XX:+UseG1GC",
        "-Xms256m",
        f"-Xmx{_memory('IDEAGRAPH_HEAP', share=6)}",
        # An idle server hands its heap back, for the training that follows a load.
        "-XX:G1PeriodicGCInterval=30000",
        # Ten times the usual: else the optimising compiler spends a core on code that only starts the server.
        "-XX:Tier4InvocationThreshold=50000",
        "-XX:Tier4MinInvocationThreshold=6000",
        "-XX:Tier4CompileThreshold=150000",
        "-XX:Tier4BackEdgeThreshold=400000",
        # With less inlining that compiler takes under half the time, and leaves a large load both cores.
        "-XX:MaxInlineLevel=6",
        "-XX:FreqInlineSize=100",
        "-XX:InlineSmallCode=700",
        *["-XX:+UseTransparentHugePages"] * (sys.platform == "linux"),
        "-XX:+ExitOnOutOfMemoryError",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Dlog4j2.disable.jmx=true",
        "-Dfile.encoding=UTF-8",
    ]


def _memory(variable: str, share: int) -> str:
    """A share of the machine's memory, up to the 3 GB that a million papers need, unless the user names a size."""
    return os.environ.get(variable) or f"{min(max(psutil.virtual_memory().total // share >> 20, 256), 3072)}m"


def free_ports(*preferred: int) -> list[int]:
    """Each port if it is free, or else any that is."""
    with ExitStack() as held:
        return [held.enter_context(_listen(port)).getsockname()[1] for port in preferred]


def _listen(port: int) -> socket.socket:
    # Binding alone would miss a server on ::1, which clients of "localhost" reach first.
    with suppress(OSError), socket.create_connection(("localhost", port), timeout=1):
        port = 0
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError):
        return socket.create_server(("127.0.0.1", 0))


def settings(bolt: int, http: int) -> dict[str, str]:
    guides = f"http://localhost:{http}/browser/guides"
    return {
        "server.default_listen_address": "127.0.0.1",
        "server.default_advertised_address": "localhost",
        "server.bolt.listen_address": f":{bolt}",
        "server.bolt.advertised_address": f":{bolt}",
        "server.http.listen_address": f":{http}",
        "server.http.advertised_address": f":{http}",
        "server.directories.import": "import",
        "server.memory.pagecache.size": _memory("IDEAGRAPH_PAGE_CACHE", share=8),
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.http_access_control_allow_origin": f"http://localhost:{http}",
        # Without this policy Browser loads analytics and fonts from outside, whatever else is set.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
            "font-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
            f"connect-src 'self' ws://localhost:{bolt} ws://127.0.0.1:{bolt}"
        ),
        "browser.remote_content_hostname_whitelist": "localhost,127.0.0.1",
        # Left to itself, Browser draws every link among a result's concepts, and the picture is a tangle.
        "browser.post_connect_cmd": f"config autoComplete: false; style {style()}; play {guides}/{guide_file()}",
        # No LOAD CSV from any URL. Neo4j's knowledge base gives this setting for the Community Edition.
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "db.tx_log.rotation.retention_policy": "keep_none",
        # A full disk leaves half a transaction at the log's end, and by default the database never starts again.
        "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
        "db.tx_log.preallocate": "false",
        # Cuts a stop from ten seconds to under one.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
