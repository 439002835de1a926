"""What an administrator pastes into the LMS, under the names that its form uses."""

import json

from ardoise.lms.platforms import Platform
from ardoise.lms.services import COLUMNS_SCOPE, MEMBERS_SCOPE, SCORE_SCOPE
from ardoise.storage.models.lms import Product

LOGIN_PATH = "/lti/login"
LAUNCH_PATH = "/lti/launch"
PICK_PATH = "/lti/pick"
KEYS_PATH = "/lti/keys"

_WHERE_IDS_ARE = {
    Product.MOODLE: 'Save, then open "View configuration details" on the tool\'s card.',
    Product.CANVAS: (
        "Save, and turn the key on: the number under Details is the client id. Add the app\n"
        'under Settings > Apps, "By Client ID": its menu then shows the deployment id.'
    ),
    Product.OTHER: "The LMS then gives a client id and a deployment id.",
}


def instructions(platform: Platform, base: str) -> str:
    """`base` is our public address."""
    settings = {Product.MOODLE: _moodle, Product.CANVAS: _canvas, Product.OTHER: _other}
    parts = [settings[platform.product](base)]
    if missing := missing_options(platform):
        command = f"ardoise lms set {platform.id} {missing}"
        parts += [f"{_WHERE_IDS_ARE[platform.product]} Finish with:", f"  {command}"]
    return "\n\n".join(parts)


def missing_options(platform: Platform) -> str:
    options = {"--client-id ID": platform.client_id, "--deployment-id ID": platform.deployment_ids}
    return " ".join(option for option, value in options.items() if not value)


def _moodle(base: str) -> str:
    return _table(
        "In Moodle, under Site administration > Plugins > Activity modules > External tool >\n"
        'Manage tools, choose "configure a tool manually":',
        {
            "Tool name": "Ardoise",
            "Tool URL": base + LAUNCH_PATH,
            "LTI version": "LTI 1.3",
            "Public key type": "Keyset URL",
            "Public keyset": base + KEYS_PATH,
            "Initiate login URL": base + LOGIN_PATH,
            "Redirection URI(s)": base + LAUNCH_PATH,
            "Tool configuration usage": "Show in activity chooser and as a preconfigured tool",
            "Supports Deep Linking": "Yes",
            "Content Selection URL": base + PICK_PATH,
            "IMS LTI Assignment and Grade Services": "Use this service for grade sync only",
            "IMS LTI Names and Role Provisioning": "Use this service to retrieve members…",
            "Share launcher's name with tool": "Always",
            "Accept grades from the tool": "As specified in Deep Linking definition…",
        },
    )


def _canvas(base: str) -> str:
    picker = {"message_type": "LtiDeepLinkingRequest", "target_link_uri": base + PICK_PATH}
    placements = [picker | {"placement": at} for at in ("assignment_selection", "link_selection")]
    extension = {"platform": "canvas.instructure.com", "privacy_level": "name_only"}
    configuration = {
        "title": "Ardoise",
        "description": "Auto-graded exercises",
        "oidc_initiation_url": base + LOGIN_PATH,
        "target_link_uri": base + LAUNCH_PATH,
        "public_jwk_url": base + KEYS_PATH,
        "scopes": [COLUMNS_SCOPE, SCORE_SCOPE, MEMBERS_SCOPE],
        "extensions": [extension | {"settings": {"placements": placements}}],
    }
    fields = _table(
        "In Canvas, under Admin > Developer Keys, add an LTI key:",
        {"Key Name": "Ardoise", "Redirect URIs": base + LAUNCH_PATH, "Method": "Paste JSON"},
    )
    return f"{fields}\n\n{json.dumps(configuration, indent=2)}"


def _other(base: str) -> str:
    return _table(
        "In the LMS, add an LTI 1.3 tool:",
        {
            "Login initiation URL": base + LOGIN_PATH,
            "Launch URL": base + LAUNCH_PATH,
            "Redirect URI": base + LAUNCH_PATH,
            "Deep linking URL": base + PICK_PATH,
            "Key set URL": base + KEYS_PATH,
            "Services": "Assignment and Grade Services; Names and Role Provisioning",
            "Share": "Names",
        },
    )


def _table(heading: str, fields: dict[str, str]) -> str:
    width = max(map(len, fields))
    return "\n".join([heading, "", *(f"  {name:{width}}  {text}" for name, text in fields.items())])
