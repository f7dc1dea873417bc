"""Deciding tracked changes in the real LibreOffice, through a Basic macro. It starts once for all the files."""

import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

ALL = "all"

_MACRO = """
Sub Decide(source, target, accepted)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue, saving(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  saving(0).Name = "FilterName" : saving(0).Value = "MS Word 2007 XML"
  document = StarDesktop.loadComponentFromURL(source, "_blank", 0, hidden())
  frame = document.CurrentController.Frame
  dispatcher = createUnoService("com.sun.star.frame.DispatchHelper")
  If accepted = "all" Then
    dispatcher.executeDispatch(frame, ".uno:AcceptAllTrackedChanges", "", 0, Array())
  ElseIf accepted <> "" Then
    For Each number In Split(accepted)
      pending = document.Redlines.createEnumeration()
      For skipped = 0 To CInt(number)
        change = pending.nextElement()
      Next
      document.CurrentController.ViewCursor.gotoRange(change.RedlineStart, False)
      document.CurrentController.ViewCursor.gotoRange(change.RedlineEnd, True)
      dispatcher.executeDispatch(frame, ".uno:AcceptTrackedChange", "", 0, Array())
    Next
  End If
  dispatcher.executeDispatch(frame, ".uno:RejectAllTrackedChanges", "", 0, Array())
  document.storeToURL(target, saving())
  document.close(True)
End Sub

Sub Main
  On Error GoTo Failed ' or else it waits for a dialog to be closed
{calls}
  GoTo Done
Failed:
  Open "{errors}" For Output As #1 : Print #1, Erl, Error$ : Close #1
Done:
  StarDesktop.terminate()
End Sub
"""
_LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
# A profile that says it is set up, or else LibreOffice would replace its macros.
_FILES = {
    "registrymodifications.xcu": '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    '<item oor:path="/org.openoffice.Setup/Office">'
    '<prop oor:name="ooSetupInstCompleted"><value>true</value></prop></item></oor:items>',
    "basic/script.xlc": f"<library:libraries {_LIBRARY}>"
    '<library:library library:name="Standard" library:link="false"/></library:libraries>',
    "basic/Standard/script.xlb": f'<library:library {_LIBRARY} library:name="Standard">'
    '<library:element library:name="Changes"/></library:library>',
    "basic/Standard/Changes.xba": '<script:module xmlns:script="http://openoffice.org/2000/script" '
    'script:name="Changes" script:language="StarBasic">{macro}</script:module>',
}


def decided(jobs, folder):
    """A job is a file, and the places in order of the changes to accept, or `ALL`. The others are rejected."""
    folder = Path(folder).absolute()
    targets = [folder / f"decided-{number}.docx" for number in range(len(jobs))]
    calls = []
    for (source, accepted), target in zip(jobs, targets, strict=True):
        numbers = accepted if accepted == ALL else " ".join(map(str, sorted(accepted, reverse=True)))
        calls.append(f'Decide("{Path(source).absolute().as_uri()}", "{target.as_uri()}", "{numbers}")')
    macro = escape(_MACRO.format(calls="\n".join(calls), errors=(errors := folder / "errors.txt").as_uri()))
    for name, text in _FILES.items():
        (path := folder / "profile/user" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.format(macro=macro), "utf-8")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--norestore", "macro:///Standard.Changes.Main"]
    subprocess.run(command, check=True, capture_output=True, timeout=60 + 10 * len(jobs))
    assert not errors.exists(), errors.read_text()
    return targets
