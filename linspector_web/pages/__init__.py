"""The pages: views, and what each template is given."""
