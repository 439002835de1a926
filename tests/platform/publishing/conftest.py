from tests.platform.teaching.classlist.conftest import account, members, rival, teacher, user  # noqa: F401
