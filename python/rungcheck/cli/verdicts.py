"""The commands that give a verdict: score, certify and verify."""

from argparse import Namespace
from pathlib import Path

from rungcheck.certificates.claiming import as_protocol
from rungcheck.certificates.claiming import score as score_evaluation
from rungcheck.cli import arguments, reading
from rungcheck.model.errors import RungcheckError
from rungcheck.proving.certificate import Certificate
from rungcheck.proving.checking import certify_score, verify_file
from rungcheck.readers import read
from rungcheck.render.terminal import print_error, print_json, print_sections, working
from rungcheck.render.wording.result import result_sections, summary_section
from rungcheck.render.wording.sections import Section
from rungcheck.statistics.score import Score


def score(args: Namespace) -> None:
    required = arguments.required_rung(args)
    result = _score(args)
    if args.json:
        print_json(result.to_json())
    else:
        print_sections(result_sections(result, None))
    if required is not None:
        result.require_rung(required)


def certify(args: Namespace) -> None:
    required = arguments.required_rung(args)
    result = _score(args)
    args.lean.prover()  # an installation shows its own progress
    with working("Lean is checking"):
        certificate = certify_score(args.lean, result)
    stem = Path(args.inputs[0]).resolve().stem[:50].lstrip(".-")
    path = args.output or f"{stem}-{certificate.short_id}.cert.json"
    certificate.save(path, force=args.force)
    if args.json:
        print_json({"certificate": path} | certificate.to_json())
    else:
        print_sections([*result_sections(result, certificate), Section(f"Wrote {path}", ())])
    if required is not None:
        result.require_rung(required)


def verify(args: Namespace) -> int:
    required, options = arguments.required_rung(args), arguments.verifying(args)
    worst = 0
    for path in args.certificates:
        try:
            with working(f"Verifying {path}"):
                certificate = verify_file(args.lean, path, **options)
            _show_verified(args, path, certificate)
            if required is not None:
                certificate.score.require_rung(required)
        except RungcheckError as error:
            print_error(error.about(Path(path)))
            worst = max(worst, error.exit_code)
    return worst


def _score(args: Namespace) -> Score:
    bars, attestations = arguments.bars(args), arguments.attestations(args)
    protocol = None if args.protocol is None else as_protocol(args.protocol)
    with working("Scoring"):
        return score_evaluation(
            read(*args.inputs, policy=args.policy, **reading.keywords(args)),
            bars,
            attestations=attestations,
            protocol=protocol,
            training=args.training,
            **arguments.analysis(args),
        )


def _show_verified(args: Namespace, path: str, certificate: Certificate) -> None:
    if args.json:
        print_json({"certificate": path} | certificate.to_json())
    elif len(args.certificates) > 1:
        print_sections([summary_section(f"Verified {path}", certificate)])
    else:
        sections = result_sections(certificate.score, certificate)
        print_sections([*sections, Section(f"Verified {path}", ())])
