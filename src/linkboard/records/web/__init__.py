"""A record as a web page to step through. The app's page of strategy is made of the same parts.

    page.py       renders the templates, and puts their styles and script into one file
    viewer.py     what the template needs to know of one record
    film.py       the pictures of all its positions, with each shape stored once
    templates/    the markup, which can be read with no script
    static/       the script that steps through it, and the styles. The app serves these too

The script knows no rules. It only shows pictures that were drawn here.
"""
