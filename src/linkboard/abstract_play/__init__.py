"""A bot for the site Abstract Play, written on the public interface alone.

| File | Job |
|---|---|
| `endpoint.py` | What the site sends: signed challenges, and notices of a turn |
| `site.py` | What the bot sends: reads of games, and moves |
| `games.py` | The site's games in Linkboard's terms, and the choice of a move |
| `bot.py` | When to look at each game, so that no turn is missed or played twice |
| `folder.py` | What the bot keeps on disk |
"""
