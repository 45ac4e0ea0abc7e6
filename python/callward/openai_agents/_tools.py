"""Guarded copies of the kinds of tool that the SDK runs on this machine."""

import copy
import inspect
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from agents import (
    Agent,
    ApplyPatchEditor,
    ApplyPatchOperation,
    ApplyPatchTool,
    ComputerTool,
    CustomTool,
    FunctionTool,
    LocalShellTool,
    RunContextWrapper,
    ShellActionRequest,
    ShellCommandRequest,
    ShellTool,
    Tool,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
    ToolOutputGuardrail,
    ToolOutputGuardrailData,
    UserError,
)
from agents.tool import (
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext

from callward._errors import Withheld
from callward._gate import admit_result, foresee, refuse, rule, running
from callward._native import Monitor
from callward.openai_agents._results import Replacement, content_of, has_failed, reminders_of

_Context = RunContextWrapper[Any]


@dataclass(frozen=True)
class Gate:
    """What stands in front of the tool called `name`."""

    name: str
    monitor: Callable[[_Context], Monitor]

    def guard(self, tool: Tool) -> Tool:
        """A guarded copy of `tool`. A hosted tool runs at OpenAI, out of reach, and stays as it is."""
        match tool:
            case FunctionTool():
                return self._function(tool)
            case ShellTool() if tool.executor is not None:
                return self._shell(tool, tool.executor)
            case ApplyPatchTool():
                approval = self._approval(tool.needs_approval, _patch_arguments)
                return replace(tool, editor=_Editor(self, tool.editor), needs_approval=approval)
            case CustomTool():
                return self._custom(tool)
            case ComputerTool() | LocalShellTool():
                raise UserError(f"callward cannot guard a {type(tool).__name__}")
        return tool

    async def run(
        self, context: _Context, id: str | None, arguments: object, invoke: Callable[[], Any]
    ) -> Any:
        """Judges a call, and gives the refusal, what `invoke` returns, or what stands in for that."""
        monitor = self.monitor(context)
        approved = id is not None and self._is_approved(context, id)
        ruling = rule(monitor.call, self.name, arguments, id=id, approved=approved)
        if ruling.refusal is not None:
            return ruling.refusal
        try:
            with running(monitor, id, reminders_of(context)):
                result = await _settled(invoke())
            decision = monitor.result(content_of(result), id=id, error=has_failed(context, result))
            admit_result(decision, reminders_of(context))
        except Withheld as error:
            return Replacement(error)
        return result

    def _is_approved(self, context: _Context, id: str) -> bool:
        if not (isinstance(context, ToolContext) and context.tool_call and context.agent):
            return context.is_tool_approved(self.name, id) is True
        # A name alone does not tell apart the functions of two namespaces or two agents.
        call = ToolApprovalItem(cast("Agent[Any]", context.agent), context.tool_call)
        status = context.get_approval_status(
            self.name, id, tool_namespace=context.tool_namespace, current_invocation=call
        )
        return status is True

    def _approval(
        self, own: bool | Callable[..., Any], arguments: Callable[[Any], object] = lambda call: call
    ) -> Callable[[_Context, Any, str], Awaitable[bool]]:
        """The tool's `own` need for approval, and the policy's. Nobody is asked about a denial."""

        async def needs_approval(context: _Context, call: Any, id: str) -> bool:
            outcome = foresee(self.monitor(context), self.name, arguments(call)).outcome
            if outcome != "allow":
                return outcome == "ask"
            return bool(await _settled(own(context, call, id)) if callable(own) else own)

        return needs_approval

    def _function(self, tool: FunctionTool) -> FunctionTool:
        # The SDK turns an exception into an ordinary result, which would count as a success.
        raising = set_function_tool_failure_error_function(copy.copy(tool), None)

        async def invoke(context: ToolContext[Any], text: str) -> Any:
            # Having no monitor is the program's fault, not the tool's, so it must end the run.
            self.monitor(context)
            try:
                return await self.run(
                    context,
                    context.tool_call_id,
                    parse_arguments(text),
                    lambda: raising.on_invoke_tool(context, text),
                )
            except Exception as error:
                message = await maybe_invoke_function_tool_failure_error_function(
                    function_tool=tool, context=context, error=error
                )
                if message is None:
                    raise
                return message

        # Only a guardrail's refusal is excused from the tool's output schema.
        def deny(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            arguments = parse_arguments(data.context.tool_arguments)
            if refusal := refuse(self.monitor(data.context), self.name, arguments):
                return ToolGuardrailFunctionOutput.reject_content(refusal)
            return ToolGuardrailFunctionOutput.allow()

        guarded = copy.copy(tool)
        guarded.on_invoke_tool = invoke
        guarded.needs_approval = self._approval(tool.needs_approval)
        own = tool.tool_input_guardrails or []
        guarded.tool_input_guardrails = [*own, ToolInputGuardrail(deny, "callward")]
        after = tool.tool_output_guardrails or []
        guarded.tool_output_guardrails = [ToolOutputGuardrail(_withhold, "callward"), *after]
        return guarded

    def _shell(self, tool: ShellTool, executor: Callable[[ShellCommandRequest], Any]) -> ShellTool:
        def arguments(action: ShellActionRequest) -> object:
            return {"commands": action.commands}

        async def execute(request: ShellCommandRequest) -> Any:
            id, action = request.data.call_id, request.data.action
            context = request.ctx_wrapper
            return await self.run(context, id, arguments(action), lambda: executor(request))

        approval = self._approval(tool.needs_approval, arguments)
        return replace(tool, executor=execute, needs_approval=approval)

    def _custom(self, tool: CustomTool) -> CustomTool:
        async def invoke(context: ToolContext[Any], text: str) -> Any:
            id = context.tool_call_id
            return await self.run(context, id, text, lambda: tool.on_invoke_tool(context, text))

        approval = self._approval(tool.needs_approval)
        return replace(tool, on_invoke_tool=invoke, needs_approval=approval)


@dataclass(frozen=True)
class _Editor:
    gate: Gate
    editor: ApplyPatchEditor

    async def create_file(self, operation: ApplyPatchOperation) -> Any:
        if operation.ctx_wrapper is None:
            raise UserError("a guarded editor works only inside a run")
        edit, arguments = getattr(self.editor, operation.type), _patch_arguments(operation)
        context, id = operation.ctx_wrapper, operation.call_id
        return await self.gate.run(context, id, arguments, lambda: edit(operation))

    update_file = delete_file = create_file


def _withhold(data: ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
    if isinstance(data.output, Replacement):
        return ToolGuardrailFunctionOutput.reject_content(str(data.output))
    return ToolGuardrailFunctionOutput.allow()


def parse_arguments(text: str) -> dict[str, Any] | None:
    """The object in `text`, read as the SDK will read it for the tool, or None."""
    try:
        arguments = json.loads(text or "{}")
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _patch_arguments(operation: ApplyPatchOperation) -> object:
    arguments = {name: getattr(operation, name) for name in ("type", "path", "diff", "move_to")}
    return {name: value for name, value in arguments.items() if value is not None}


async def _settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
