"""The commands that fetch models and check that all is well."""

from argparse import Namespace
from dataclasses import asdict

from rag import api
from rag.cli.options import settings_from
from rag.cli.progress import ProgressDisplay
from rag.cli.session import open_workspace
from rag.cli.terminal import print_json, say
from rag.errors import RagError
from rag.records import ModelState


def pull_models(args: Namespace) -> None:
    settings = settings_from(args)
    with ProgressDisplay() as progress:
        models = api.Models(settings, on_progress=progress)
        models.pull()
    active = [model for model in models.states() if model.active]
    _show_models(args, active)
    if not args.json:
        say(f"All {len(active)} models are in {settings.models} and match their checksums.")


def list_models(args: Namespace) -> None:
    settings = settings_from(args)
    _show_models(args, api.Models(settings).states())
    if not args.json:
        say(f"* in use. Models are kept in {settings.models}.")


def doctor(args: Namespace) -> None:
    with open_workspace(args) as workspace, ProgressDisplay() as progress:
        findings = workspace.repair(on_progress=progress) if args.repair else workspace.examine()
        models = workspace.models
    findings += [api.Finding("models", False, fault) for fault in models.verify()] or [
        api.Finding("models", True, "those that are here match their checksums")
    ]
    faults = [finding for finding in findings if not finding.ok]
    devices = models.devices()
    if args.json:
        shapes = [asdict(finding) for finding in findings]
        print_json(
            {"library": workspace.name, "ok": not faults, "findings": shapes, "devices": devices}
        )
    else:
        say(f"Library '{workspace.name}'", "bold")
        for finding in findings:
            lead = f"{'ok' if finding.ok else 'FAULT':<7}"
            say(f"{finding.part}: {finding.detail}", "plain" if finding.ok else "red", lead=lead)
        say()
        say("What runs where", "bold")
        for model in models.states():
            if model.active:
                say(
                    f"{model.name} ({model.state}): {devices[model.role]}", lead=f"{model.role:<10}"
                )
    if faults:
        raise RagError(f"Found {api.counted(len(faults), 'fault')}. {faults[0].detail}")


def _show_models(args: Namespace, models: list[ModelState]) -> None:
    if args.json:
        print_json([api.model_json(model) for model in models])
        return
    width = max(len(model.name) for model in models)
    for model in models:
        size = model.download_mb and f"{model.download_mb:,} MB download"
        mark = "*" if model.active else " "
        say(
            " · ".join(part for part in (model.licence, size, model.note) if part),
            lead=f"{mark} {model.name:<{width}}  {model.role:<9} {model.state:<8} ",
        )
