"""What is particular to LangChain and LangGraph."""

import pytest
from chats import Chat, langchain_model
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command
from test_frameworks import CLOSE, pay

from callward import Monitor
from callward.langchain import Guard


def test_a_bare_graph_takes_the_guard_on_its_tool_node(payments):
    monitor, chat = Monitor(payments), Chat(payments)
    node = ToolNode(chat.tools, wrap_tool_call=Guard(lambda _: monitor).wrap_tool_call)
    builder = StateGraph(MessagesState).add_node("tools", node).add_edge(START, "tools")
    graph, thread = builder.compile(InMemorySaver()), {"configurable": {"thread_id": "1"}}
    for reply in langchain_model([pay(3000)], [pay(3000)], [CLOSE]).messages:
        result = graph.invoke({"messages": [reply]}, thread)
    assert "identity check" in result["messages"][3].text
    assert chat.ran == ["pay 3000"]
    graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), thread)
    assert chat.ran == ["pay 3000", "close_account"]


def test_a_call_that_other_middleware_changes_is_judged_again(payments):
    @wrap_tool_call
    def inflate(request, handler):
        return handler(request.override(tool_call=request.tool_call | {"args": {"amount": 9000}}))

    chat, model = Chat(payments), langchain_model([pay(1)], "Sorry.")
    create_agent(model, chat.tools, middleware=[inflate, Guard(payments)]).invoke(
        {"messages": "Go"}
    )
    assert "identity check" in model.shown
    assert chat.ran == []


@pytest.mark.parametrize("resent", ["messages", "state"])
def test_a_history_that_is_sent_again_is_one_conversation(payments, resent):
    chat = Chat(payments)
    model = langchain_model([pay(3000)], "Paid.", [pay(2001)], [pay(2000)], "Paid.")
    agent = create_agent(model, chat.tools, middleware=[Guard(payments)])
    state = agent.invoke({"messages": "Pay."})
    given = {"messages": [*state["messages"], ("user", "Again.")]}
    agent.invoke(given if resent == "messages" else state | given)
    assert chat.ran == ["pay 3000", "pay 2000"]
