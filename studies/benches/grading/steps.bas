' Follows the steps that office.rs lists. Writes each value that it reads, and at last the milliseconds taken.
Option Explicit

Sub Main
    Dim steps As Integer, results As Integer, started As Long
    Dim text As String, words() As String, book As Object
    Dim options(0) As New com.sun.star.beans.PropertyValue
    options(0).Name = "Hidden"
    options(0).Value = True

    results = FreeFile
    Open Environ("BENCH_RESULTS") For Output As #results
    On Error GoTo Failed
    steps = FreeFile
    Open Environ("BENCH_STEPS") For Input As #steps
    Do While Not EOF(steps)
        Line Input #steps, text
        words = Split(text, Chr(9))
        Select Case words(0)
            Case "start"
                started = GetSystemTicks()
            Case "open"
                book = StarDesktop.loadComponentFromURL(ConvertToURL(words(1)), "_blank", 0, options())
                book.enableAutomaticCalculation(False)
            Case "set"
                book.Sheets.getByName(words(1)).getCellRangeByName(words(2)).setValue(Val(words(3)))
            Case "calculate"
                book.calculate()
            Case "get"
                Print #results, Str(book.Sheets.getByName(words(1)).getCellRangeByName(words(2)).getValue())
            Case "close"
                book.close(True)
        End Select
    Loop
    Print #results, Str(GetSystemTicks() - started)
    GoTo Done
Failed:
    Print #results, Error$
Done:
    Close
    StarDesktop.terminate()
End Sub
