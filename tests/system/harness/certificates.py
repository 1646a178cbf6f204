import subprocess
from pathlib import Path


class Authority:
    """A private certificate authority. `certificate` is what a client must trust."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.certificate, self._key = self._make("authority")

    def issue(self, name):
        """The files (certificate, key) of a server called `name`, such as "IP:127.0.0.1" or "DNS:localhost".

        Each call replaces the same two files.
        """
        extensions = ["-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"]
        return self._make("server", "-CA", self.certificate, "-CAkey", self._key, *extensions)

    def _make(self, stem, *options):
        certificate, key = self.folder / f"{stem}.pem", self.folder / f"{stem}.key"
        command = [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-noenc",
        ]
        command += ["-days", "2", "-subj", f"/CN={stem}", "-out", certificate, "-keyout", key]
        subprocess.run([*command, *options], check=True, capture_output=True)
        return certificate, key
