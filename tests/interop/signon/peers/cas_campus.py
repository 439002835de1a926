"""django-cas-server on loopback, which allows one service. Prints its address.

Usage: python cas_campus.py DATABASE_FILE SERVICE_URL
"""

import re
import secrets
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path
from werkzeug.serving import make_server

PEOPLE = {"ada": "Ada", "Bob": "Bob", "lea": "Léa"}
APPS = ("auth", "contenttypes", "messages", "sessions")
COMPONENTS = ("bootstrap4_css", "bootstrap4_js", "html5shiv", "jquery", "respond")

urlpatterns = []


def configure(database_file):
    processors = ["django.contrib.messages.context_processors.messages"]
    settings.configure(
        SECRET_KEY=secrets.token_hex(),
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[*(f"django.contrib.{app}" for app in APPS), "cas_server"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database_file}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        # Left alone, it asks a registry for its latest version, and its pages load from a CDN.
        CAS_NEW_VERSION_HTML_WARNING=False,
        CAS_NEW_VERSION_EMAIL_WARNING=False,
        CAS_COMPONENT_URLS=dict.fromkeys(COMPONENTS, "data:,"),
    )
    django.setup()
    urlpatterns.append(path("cas/", include("cas_server.urls", namespace="cas_server")))


def populate(service_url):
    from cas_server.models import ServicePattern
    from django.contrib.auth.models import User

    call_command("migrate", verbosity=0)
    for username, name in PEOPLE.items():
        User.objects.create_user(
            username, password="campus password", first_name="Sample", last_name=name
        )
    service = ServicePattern.objects.create(pattern=rf"^{re.escape(service_url)}(\?.*)?$")
    service.attributs.create(name="first_name", replace="givenName")
    service.attributs.create(name="last_name", replace="sn")


if __name__ == "__main__":
    configure(sys.argv[1])
    populate(sys.argv[2])
    server = make_server("127.0.0.1", 0, get_wsgi_application(), threaded=True)
    print(f"http://localhost:{server.port}/cas", flush=True)
    server.serve_forever()
