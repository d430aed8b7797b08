"""The host's commands: init, digest and sign."""

from argparse import Namespace
from pathlib import Path

from rungcheck.certificates.protocol_file import read_protocol
from rungcheck.certificates.protocol_start import init_protocol
from rungcheck.cli import arguments
from rungcheck.proving.verifying import sign_file
from rungcheck.render.terminal import print_line


def init(args: Namespace) -> None:
    path = args.output or "protocol.toml"
    bars = arguments.bars(args)
    init_protocol(path, args.task_list, bars=bars, trials=args.trials, force=args.force)
    print_line(f"Wrote {path}. Fill it in, then publish what `rungcheck digest` prints for it.")


def digest(args: Namespace) -> None:
    print_line(read_protocol(args.protocol).digest)


def sign(args: Namespace) -> None:
    signature = sign_file(args.lean, Path(args.certificate), args.key, force=args.force)
    print_line(f"Verified {args.certificate} and wrote {signature}. Keep the two together.")
