"""The parts that Ardoise reads of what an LMS says. The rest is dropped."""

from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from ardoise.accounts.people import MAX_FIELD_LENGTH, normal_text
from ardoise.lms.platforms import MAX_URL_LENGTH
from ardoise.lms.roles import role_of
from ardoise.storage.models import Role

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERS = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"
CONTENT_ITEMS = "https://purl.imsglobal.org/spec/lti-dl/claim/content_items"
ASSIGNMENT_PARAMETER = "ardoise_assignment"
COLUMN_TAG = "ardoise"


def _text(value: object) -> str:
    return normal_text(str(value))[:MAX_FIELD_LENGTH] if isinstance(value, str | int) else ""


def _exact(value: object) -> str:
    """Cleaning what names an account would let a look-alike join it."""
    text = _text(value)
    # Canvas sends a variable's name, such as `$Person.sourcedId`, where it has no value.
    return text if text == str(value).strip() and not text.startswith("$") else ""


Text = Annotated[str, BeforeValidator(_text)]
Exact = Annotated[str, BeforeValidator(_exact)]
Id = Annotated[str, Field(pattern="^[ -~]{1,255}$")]
Url = Annotated[
    str,
    Field(pattern="^[!-~]*$", max_length=MAX_URL_LENGTH),
    BeforeValidator(lambda url: url or ""),
]


def _at(*path: str, default: object = "") -> Any:
    return Field(default, validation_alias=AliasPath(*path))


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class LmsPerson(_Message):
    """Neither an e-mail address nor a custom parameter is here: users can choose those."""

    subject: Id
    roles: tuple[str, ...] = ()
    username: Exact = ""
    number: Exact = ""
    name: Text = ""
    given_name: Text = ""
    family_name: Text = ""

    @property
    def role(self) -> Role | None:
        return role_of(self.roles)

    @property
    def full_name(self) -> str:
        return self.name or f"{self.given_name} {self.family_name}".strip()


class DeepLinking(_Message):
    deep_link_return_url: Url
    accept_multiple: bool = False
    accept_lineitem: bool = True
    data: Any = None


class Launch(LmsPerson):
    subject: Id = Field(validation_alias="sub")
    roles: tuple[str, ...] = Field(validation_alias=f"{CLAIM}roles")
    username: Exact = Field(
        "",
        validation_alias=AliasChoices(
            AliasPath(f"{CLAIM}ext", "user_username"), "preferred_username"
        ),
    )
    number: Exact = _at(f"{CLAIM}lis", "person_sourcedid")
    deployment_id: Id = Field(validation_alias=f"{CLAIM}deployment_id")
    context_id: Id = _at(f"{CLAIM}context", "id", default=...)
    context_title: Text = _at(f"{CLAIM}context", "title")
    activity_title: Text = _at(f"{CLAIM}resource_link", "title")
    assignment_id: Text = _at(f"{CLAIM}custom", ASSIGNMENT_PARAMETER)
    return_url: Text = _at(f"{CLAIM}launch_presentation", "return_url")
    column_url: Url = _at(GRADES, "lineitem")
    columns_url: Url = _at(GRADES, "lineitems")
    members_url: Url = _at(MEMBERS, "context_memberships_url")
    deep_linking: DeepLinking | None = Field(None, validation_alias=DEEP_LINKING)


class ListedMember(LmsPerson):
    subject: Id = Field(validation_alias="user_id")
    username: Exact = Field("", validation_alias="ext_user_username")
    number: Exact = Field("", validation_alias="lis_person_sourcedid")
    status: Text = ""

    @property
    def is_active(self) -> bool:
        return self.status in ("", "Active")


class MembersPage(_Message):
    members: tuple[ListedMember, ...]


class LineItem(_Message):
    id: Url
    label: Text = ""
    tag: Text = ""
    assignment_id: Text = Field("", validation_alias="resourceId")
