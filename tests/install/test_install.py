"""Installs the build that HANREI_BUILD names in each of the three ways, and uses it away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HANREI_BUILD"]).resolve()
ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = [
    (["check", "microwave.md", "--report", "../report.html"], "violated impossible-event"),
    (["check", "給湯器.xlsx"], "violated invariant"),
    (["check", "water-tank", "--compile", "always"], "holds"),
    (["check", "ticket-gate.pml"], "violated assertion"),
    (["check", "lift-door.csp"], "violated refinement"),
    (["check", "java/Transfer.java"], "violated deadlock"),
    (["check", "atm", "-e", "new TestBank().Audit()"], "violated postcondition"),
    (["check", "garage.eventb"], "holds"),
    (["prove", "garage.eventb"], "holds"),
]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


class Installation(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.prefix = self.folder / "my tools 道具"

    def ask(self, *arguments, launcher=(), **variables):
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder)} | variables
        command = [*launcher, self.prefix / "bin/hanrei", *arguments, "--json"]
        examples = self.prefix / "share/doc/hanrei/examples"
        done = subprocess.run(command, cwd=examples, env=environment, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL)
        answer = json.loads(done.stdout)
        self.assertEqual(done.returncode, ["holds", "violated", "error", "inconclusive"].index(answer["verdict"]))
        return answer

    def doctor(self, **variables):
        answer = self.ask("doctor", **variables)
        found = {row["program"]: row["path"] for row in answer["programs"] if row["found"] == "yes"}
        self.assertEqual(answer["found"], len(found))
        return found, "\n".join(diagnostic["message"] for diagnostic in answer["diagnostics"])

    def assert_works(self):
        for arguments, expected in EXAMPLES:
            with self.subTest(arguments):
                answer = self.ask(*arguments)
                kinds = [check["kind"] for check in answer["checks"] if check["verdict"] == "violated"]
                self.assertEqual(" ".join([answer["verdict"], *kinds[:1]]), expected, answer["diagnostics"])
        found, advice = self.doctor()
        self.assertEqual((list(found), advice), (["JDK", "z3", "cvc5", "MPI module", "mpirun"], ""))
        self.assertEqual(found["MPI module"], str(self.prefix / "lib/hanrei/hanrei-mpi.so"))
        # Assertions name their source files. Any other path into the checkout could be opened.
        places = b"|".join(re.escape(bytes(folder / "_")[:-1]) for folder in (ROOT, BUILD))
        for file in ("bin/hanrei", "lib/hanrei/hanrei-mpi.so"):
            paths = re.findall(b"(?:" + places + b")[^\0]*", (self.prefix / file).read_bytes())
            self.assertEqual([path for path in paths if not re.search(rb"\.[ch]pp\b", path)], [])

    def package(self, generator, pattern):
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.folder / "packages")
        (package,) = (self.folder / "packages").glob(pattern)
        return package

    def assert_licences_are_listed(self, list_name):
        licences = self.prefix / "share/doc/hanrei/licences"
        rows = [row.split("\t") for row in (licences / list_name).read_text().splitlines()[1:]]
        self.assertGreater(len(rows), 5)
        for package, source in rows:
            self.assertIn("copyright", (licences / f"{package}.txt").read_text("utf-8").lower())
            self.assertIn(f"`{source.partition('=')[0]}`", (ROOT / "docs/licences.md").read_text("utf-8"))

    def test_cmake_install(self):
        output_of("cmake", "--install", BUILD, "--prefix", self.prefix)
        self.assert_works()
        share = self.prefix / "share"
        self.assertIn(".SS check", (share / "man/man1/hanrei.1").read_text())
        script = 'source "$1"; COMP_WORDS=(hanrei doc) COMP_CWORD=1; _hanrei "$2"; echo "${COMPREPLY[@]}"'
        completions = share / "bash-completion/completions/hanrei"
        self.assertEqual(output_of("bash", "-c", script, "-", completions, self.prefix / "bin/hanrei"), "doctor\n")

        tools = self.folder / "tools"
        tools.mkdir()
        (tools / "z3").symlink_to(shutil.which("false"))
        (self.prefix / "lib/hanrei/hanrei-mpi.so").unlink()
        found, advice = self.doctor(PATH=str(tools))
        self.assertEqual(found, {})
        for words in ("openjdk-17-jdk-headless", "z3 does not run", "cvc5 was not", "libopenmpi-dev", "openmpi-bin"):
            self.assertIn(words, advice)

    def test_tarball(self):
        self.prefix.mkdir()
        output_of("tar", "-xf", self.package("TGZ", "*.tar.gz"), "--strip-components=1", "-C", self.prefix)
        self.assert_works()
        libraries = re.findall(r"(lib[\w+-]+)\.so\S* => (.*) \(0x", output_of("ldd", self.prefix / "bin/hanrei"))
        outside = {name for name, path in libraries if self.prefix not in Path(path).parents}
        self.assertEqual(outside, {"libc", "libm", "libgcc_s", "libstdc++"})
        self.assert_licences_are_listed("compiled-in.tsv")
        self.assert_licences_are_listed("libraries.tsv")
        self.assertTrue((self.prefix / "share/doc/hanrei/licences/common-licenses/LGPL-2.1").exists())

        mpirun = "mpirun -n 2 --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader".split()
        answer = self.ask("check", "print-shop.md", launcher=[*mpirun, "--mca", "oob_tcp_if_include", "lo"])
        self.assertEqual(answer["verdict"], "holds")
        self.assertIn("ranks", [diagnostic.get("code") for diagnostic in answer["diagnostics"]])

    def test_deb(self):
        package = self.package("DEB", "*.deb")
        depends = output_of("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(depends, "libc6.*libgmp.*libicu.*libzip")
        self.assertNotRegex(depends, "mpi|jdk|llvm")
        self.assertRegex(output_of("dpkg-deb", "--field", package, "Recommends", "Suggests"), r"jdk.*z3\s.*openmpi")
        output_of("dpkg-deb", "--extract", package, self.folder / "root")
        (self.folder / "root/usr").rename(self.prefix)
        self.assert_works()
        self.assertEqual(os.listdir(self.prefix / "lib/hanrei"), ["hanrei-mpi.so"])
        self.assert_licences_are_listed("compiled-in.tsv")


if __name__ == "__main__":
    unittest.main()
