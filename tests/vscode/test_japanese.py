"""Real VS Code with the Japanese interface."""

import re

import docx
from playwright.sync_api import expect

from vscode.code_server import INSTALLED, becomes
from vscode.drafts import DRAFT, FIRST, LAST, LEAD, MENDED, NEXT, TITLE, write_word
from vscode.flow import Flow
from vscode.japanese import japanese_code_server
from vscode.window import Window


def test_commands_notices_findings_and_the_flow_view_are_in_japanese(browser, tmp_path):
    with japanese_code_server(tmp_path) as host:
        (folder := tmp_path / "原稿").mkdir()
        window = Window(browser, host, folder, locale="ja")
        window.open(folder / "draft.md", DRAFT)
        notice = window.notice("サーバーが見つかりません")
        (host.bin / "merihari").symlink_to(INSTALLED)
        notice.get_by_role("link", name="再起動").click()
        window.shows_findings(DRAFT)

        flow = Flow(window, "Merihari: 文章の流れを表示する")
        expect(flow.summary).to_have_text("指摘 1 件、未確認 0／4 段落")
        expect(flow.row(NEXT)).to_have_attribute("aria-label", re.compile("「まず」"))
        window.photograph("japanese")
        flow.drag(FIRST, onto=NEXT)
        window.holds(MENDED)
        flow.lists(TITLE, LEAD, FIRST, NEXT, LAST)
        window.undo()
        window.holds(DRAFT)

        window.go_to(DRAFT, DRAFT.index(NEXT))
        window.act("この順序のままにする")
        becomes(window.underlined, "")
        window.go_to(DRAFT, DRAFT.index(LAST))
        window.run("Merihari: 次の段落と入れ替える")
        window.notice("これより後ろには動かせません。")
        window.run("Merihari: このワークスペースから強調の好みを学習する")
        window.notice("太字")

        # The system's language is English.
        draft = write_word(folder / "報告.docx", LEAD, LAST, FIRST)
        window.review(draft, "Word 文書を校閲する")
        window.notice("コメント 1 件")
        [comment] = docx.Document(folder / "報告-校閲済み.docx").comments
        assert "提案: " in comment.text
        window.page.close()
