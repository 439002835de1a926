"""The child of `cold_gradebook.py`: it times each path that it reads, on either release."""

import gc
import hashlib
import io
import json
import re
import sys
import tempfile
import time
from pathlib import Path

from large_class import DUE, Class, Sandbox, open_site, publish_folder, write_course

APOGEE = (
    "Libelle_objet;Sample\nBareme_saisie_note;20\nBareme_modifiable;1\n\nXX_ETUDIANTS_XX\n"
    "Code_etudiant;Nom_patronymique;Prenom;Note;Bareme;Note_reportee\n"
)


def fetch(group: Class, path: str) -> tuple[float, float, str]:
    address, form = f"/courses/course/{path}", None
    if path.endswith("apogee"):
        page = group.client.get("/courses/course/exports").text
        lines = "".join(f"{n:08};Sample;{n};;;0\n" for n in range(group.size))
        form = {
            "csrf_token": re.search(r'name="csrf_token" value="(.+?)"', page)[1],
            "file": (io.BytesIO(f"{APOGEE}{lines}".encode()), "apogee.csv"),
        }
    with group.site.database.writing() as session:
        for table in ("cached_marks", "cached_students", "cached_courses"):
            session.connection().exec_driver_sql(f"DELETE FROM {table}")
    wall, cpu = time.perf_counter(), time.process_time()
    reply = group.client.open(address, method="POST" if form else "GET", data=form)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    if reply.status_code != 200:
        sys.exit(f"{path}: {reply.status}")
    return wall, cpu, hashlib.sha256(reply.data).hexdigest()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Sandbox() as sandbox,
        open_site(Path(folder, "data"), sandbox, clock=lambda: DUE) as site,
    ):
        publish_folder(site, write_course(Path(folder, "course")))
        group = Class(site, int(sys.argv[1]))
        # As the server of each release does, once it has started.
        gc.collect()
        gc.freeze()
        for line in sys.stdin:
            print(json.dumps(fetch(group, line.strip())), flush=True)


if __name__ == "__main__":
    main()
