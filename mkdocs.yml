site_name: fastpuzzle
site_dir: build/manual
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
watch: [README.md, CHANGELOG.md]
hooks: [tools/manual_site.py]

theme:
  name: readthedocs
  highlightjs: false # or the pages would fetch a script from elsewhere

markdown_extensions:
  - mkdocs-click
  - pymdownx.superfences
  - pymdownx.highlight: { noclasses: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [tools/manual_site.py]
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_bases: false
            show_source: false

nav:
  - Home: index.md
  - Guides:
      - guides/spreadsheet.md
      - guides/puzzle-in-hand.md
      - guides/game-levels.md
      - guides/study.md
      - guides/course.md
      - guides/dataset.md
      - guides/programs.md
  - Reference:
      - reference/index.md
      - reference/input.md
      - reference/files.md
      - reference/solutions.md
      - reference/grading.md
      - reference/generating.md
      - reference/variants.md
      - reference/tubes.md
      - reference/textbook-searches.md
      - reference/pictures.md
      - reference/command-line.md
      - reference/requests.md
      - reference/resources.md
      - reference/tables.md
      - reference/performance.md
      - reference/api/commands.md
  - Python API:
      - reference/api/index.md
      - reference/api/slide.md
      - reference/api/dango.md
      - reference/api/tubes.md
      - reference/api/hanoi.md
  - Development:
      - development/architecture.md
      - development/searches.md
      - development/checks.md
  - Changelog: CHANGELOG.md
