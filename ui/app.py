"""The script that Streamlit runs; `rag ui` starts it."""

from rag_ui.frame import show_app

if __name__ == "__main__":
    show_app()
