"""A host's signature on a certificate's id, made and checked by `ssh-keygen -Y`."""

import subprocess
from pathlib import Path

from rungcheck.model.errors import InputError, VerificationError
from rungcheck.model.files import write_whole

NAMESPACE = "rungcheck"
"""Keeps a signature made for anything else, such as a git commit, from counting."""


def signature_path(certificate: Path) -> Path:
    """The file beside a certificate that holds its signature."""
    return certificate.with_name(f"{certificate.name}.sig")


def sign_id(certificate: Path, id_: str, host: str | None, key: Path, *, replace: bool) -> Path:
    """Sign the id with an SSH key, and write the signature beside the certificate."""
    if host is None:
        raise InputError(f"{certificate} names no host to sign it; certify with --host NAME")
    run = _ssh_keygen(id_, "sign", "-f", str(key.absolute()))
    if run.returncode or not run.stdout:
        raise InputError(f"cannot sign with the key {key}: {_said(run)}")
    write_whole(signature_path(certificate), run.stdout, replace=replace)
    return signature_path(certificate)


def check_signature(certificate: Path, id_: str, host: str | None, signers: Path) -> None:
    """Raise unless the signature is on this id, by a key that `signers` lists for this host."""
    signature = signature_path(certificate)
    if not signers.is_file():
        raise InputError(f"cannot read {signers}; --signers takes an allowed-signers file")
    if host is None:
        raise VerificationError(f"{certificate} names no host, so no signature can count")
    if not signature.is_file():
        raise VerificationError(f"{certificate} is unsigned: there is no {signature}")
    files = "-f", str(signers.absolute()), "-s", str(signature.absolute())
    # A name with a NUL cannot be an argument, and no signers file lists one.
    if "\0" in host or _ssh_keygen(id_, "verify", *files, "-I", host).returncode:
        raise VerificationError(
            f"{signature} is not a signature of this certificate by a key that {signers} "
            f"lists for {host!r}"
        )


def _ssh_keygen(id_: str, action: str, *options: str) -> subprocess.CompletedProcess[bytes]:
    command = ["ssh-keygen", "-Y", action, "-n", NAMESPACE, *options]
    try:
        return subprocess.run(command, input=id_.encode(), capture_output=True, check=False)
    except OSError as error:
        raise InputError(
            f"cannot run ssh-keygen ({error.strerror}); signatures need OpenSSH 8.1 or later"
        ) from None


def _said(run: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(run.stderr.decode(errors="replace").split())
