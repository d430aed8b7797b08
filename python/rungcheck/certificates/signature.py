"""A host's signature on a certificate's id, made and checked by `ssh-keygen -Y`."""

import subprocess
import tempfile
from pathlib import Path

from rungcheck.model.errors import InputError, VerificationError, option
from rungcheck.model.files import write_whole

NAMESPACE = "rungcheck"
"""Keeps a signature made for anything else, such as a git commit, from counting."""


def signature_path(certificate: Path) -> Path:
    """The file beside a certificate that holds its signature."""
    return certificate.with_name(f"{certificate.name}.sig")


def sign_id(certificate: Path, id_: str, key: Path, *, replace: bool) -> Path:
    """Sign the id with an SSH key, and write the signature beside the certificate."""
    # The id goes in a file, since ssh-keygen asks for a passphrase only on its standard input.
    with tempfile.TemporaryDirectory() as folder:
        message = Path(folder, "id")
        message.write_bytes(id_.encode())
        run = _ssh_keygen(None, "sign", "-q", "-f", str(key.absolute()), str(message))
        if run.returncode or not signature_path(message).is_file():
            raise InputError(f"cannot sign with the key {key}: {_said(run)}")
        signature = signature_path(message).read_bytes()
    write_whole(signature_path(certificate), signature, replace=replace)
    return signature_path(certificate)


def check_signature(certificate: Path, id_: str, host: str | None, signers: Path) -> None:
    """Raise unless the signature is on this id, by a key that `signers` lists for this host."""
    files = _files(certificate, signers)
    if host is None:
        raise VerificationError(f"{certificate} names no host, so no signature can count")
    # A name with a NUL cannot be an argument, and no signers file lists one.
    run = None if "\0" in host else _ssh_keygen(id_.encode(), "verify", *files, "-I", host)
    if run is None or run.returncode:
        raise VerificationError(
            f"{signature_path(certificate)} is not a signature of this certificate by a key that "
            f"{signers} lists for {host!r}" + (f" (ssh-keygen says: {_said(run)})" if run else "")
        )


def signer_of(certificate: Path, id_: str, signers: Path) -> str:
    """Whom `signers` lists for the key that signed this id. A study names no host to look for."""
    run = _ssh_keygen(b"", "find-principals", *_files(certificate, signers))
    if run.returncode:
        raise VerificationError(
            f"{signature_path(certificate)} is not by a key that {signers} lists "
            f"(ssh-keygen says: {_said(run)})"
        )
    signer = run.stdout.decode(errors="replace").splitlines()[0]
    check_signature(certificate, id_, signer, signers)
    return signer


def _files(certificate: Path, signers: Path) -> tuple[str, ...]:
    signature = signature_path(certificate)
    if not signers.is_file():
        raise InputError(
            f"cannot read {signers}; {option('signers', None)} takes an allowed-signers file"
        )
    if not signature.is_file():
        raise VerificationError(f"{certificate} is unsigned: there is no {signature}")
    return "-f", str(signers.absolute()), "-s", str(signature.absolute())


def _ssh_keygen(
    message: bytes | None, action: str, *options: str
) -> subprocess.CompletedProcess[bytes]:
    command = ["ssh-keygen", "-Y", action, "-n", NAMESPACE, *options]
    try:
        return subprocess.run(command, input=message, capture_output=True, check=False)
    except OSError as error:
        raise InputError(
            f"cannot run ssh-keygen ({error.strerror}); signatures need OpenSSH 8.1 or later"
        ) from None


def _said(run: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join((run.stderr or run.stdout).decode(errors="replace").split())
