title: Judging Classifiers
author: The rccnrs authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", _build, tests, README.md, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: force
  timeout: 180

html:
  home_page_in_navbar: true

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false  # It would drop the solutions.
  latex_documents:
    targetname: judging-classifiers.tex

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.githubpages  # Writes .nojekyll, or GitHub would drop _static.
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
    - rccnrs.teaching.pages  # Runs the chapters, and lays out their exercises.
  recursive_update: true
  config:
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 2
    autodoc_default_options:
      # Every estimator inherits these from scikit-learn.
      exclude-members: get_metadata_routing, get_params, score, set_fit_request, set_params, set_score_request
    autodoc_typehints: none
    autodoc_member_order: groupwise
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    strip_signature_backslash: true  # Keeps the last character of classes_.
    add_module_names: false
    toc_object_entries_show_parents: hide
    html_static_path: [book/_static]
    html_css_files: [book.css, tasks.css]
    html_js_files:
      [book.js, search.js, work.js, work-panel.js, exercise.js, quiz.js, lab.js]
    html_theme_options:
      navbar_persistent: []  # Otherwise there are two search bars.
      enable_search_shortcuts: false  # They take "/" from the editor and the boards.
    latex_elements:
      extraclassoptions: openany,oneside
      fvset: \fvset{fontsize=\footnotesize}  # 88 columns of code fit on a line.
      fncychap: ""
      figure_align: H  # Each figure stays under the code that draws it.
      preamble: |
        \usepackage{xeCJK}
        \setCJKmainfont{Noto Serif CJK SC}
        % Quotation marks, dashes and dots keep their Latin width.
        \xeCJKDeclareCharClass{Default}{"B7, "2013 -> "2026}
      tableofcontents: |
        \renewcommand{\contentsname}{Contents}
        \setcounter{tocdepth}{0}
        \sphinxtableofcontents
        % Sphinx would number the introduction's headings as chapters. It marks the
        % start of each later file with \sphinxstepscope.
        \chapter*{Introduction}
        \markboth{Introduction}{Introduction}
        \let\numberedchapter\chapter
        \renewcommand{\chapter}{\section*}
        \AddToHook{cmd/sphinxstepscope/before}{\let\chapter\numberedchapter}
