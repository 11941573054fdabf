"""Ten dlopens after 20 long events, against one: each must not have the events read again."""

from pathlib import Path

import generate
from measure import Bench, count_events

LONG_EVENTS = 20


def app(folder: Path, opens: int) -> Path:
    folder.mkdir(exist_ok=True)
    bundle = folder / "App.app"
    lines = [
        f"CONSTRUCTOR void long{n}(void) {{ for (volatile int i = 0; i < 1000; ++i) "
        f'if (getenv("{n}")) puts("{n}"); }}'
        for n in range(LONG_EVENTS)
    ]
    for n in range(opens):
        name = f"@executable_path/lib{n}.dylib"
        text = f'CONSTRUCTOR void start{n}(void) {{ puts("{n}"); }}'
        library = generate.compile_text(text, folder / "library.o")
        generate.link(bundle / f"lib{n}.dylib", [library], ["-dylib", "-install_name", name])
        lines.append(f'CONSTRUCTOR void open{n}(void) {{ dlopen("{name}", 2); }}')
    code = generate.compile_text("\n".join(lines), folder / "app.o")
    generate.link(bundle / "App", [generate.main_object(folder), code], [])
    assert count_events(bundle) == LONG_EVENTS + 2 * opens
    return bundle


def run(bench: Bench) -> None:
    ten, one = bench.compare(
        {f"{count} opened": ["premain", app(bench.folder / str(count), count)] for count in (10, 1)}
    ).values()
    bench.at_most("time for 10 dlopens against one", ten.seconds / one.seconds, 1.5)
