"""The Flask application. Each feature's folder holds its views and its templates."""
