"""What all pages share: templates, language, login, headers and error pages."""
