"""One block as three programs put it on the clipboard: 61% and 62%, a blank row, then 71% and 72%.

They are written by hand, in the shape of each program's markup.
"""

EXCEL = {
    "text": "61%\t62%\r\n\t\r\n71%\t72%\r\n",
    "html": """<html xmlns:x="urn:schemas-microsoft-com:office:excel">
<head><meta name=ProgId content=Excel.Sheet><style><!--table {mso-displayed-decimal-separator:"\\.";}
.xl65 {mso-number-format:0%;}--></style></head><body>
<table border=0 cellpadding=0 cellspacing=0 width=128 style='border-collapse:collapse;width:96pt'>
<!--StartFragment--><col width=64 span=2 style='width:48pt'>
 <tr height=20><td height=20 class=xl65 align=right>61%</td><td class=xl65 align=right>62%</td></tr>
 <tr height=20><td height=20></td><td></td></tr>
 <tr height=20><td height=20 class=xl65 align=right>71%</td><td class=xl65 align=right>72%</td></tr>
<!--EndFragment--></table></body></html>""",
}
SHEETS = {
    "text": "61%\t62%\n\t\n71%\t72%",
    "html": """<meta charset='utf-8'><google-sheets-html-origin><style type="text/css"><!--td {border: 1px solid #ccc;}-->
</style><table cellspacing="0" dir="ltr" data-sheets-root="1"><colgroup><col width="100"/><col width="100"/></colgroup>
<tbody><tr style="height:21px;"><td data-sheets-value="{&quot;1&quot;:3,&quot;3&quot;:0.61}">61%</td><td>62%</td></tr>
<tr style="height:21px;"><td></td><td></td></tr><tr><td>71%</td><td>72%</td></tr></tbody></table>""",
}
WEB_PAGE = {
    "text": "61%1\n\n62%\n\n\n71%\n\n72%",
    "html": """<meta charset='utf-8'><table style="color: rgb(32, 33, 34);"><tbody>
<tr><td><p>61%<sup><a href="#note">1</a></sup></p></td><td><p>62%</p></td></tr>
<tr><td></td><td></td></tr><tr><td><p>71%</p></td><td><p>72%</p></td></tr></tbody></table>""",
}
