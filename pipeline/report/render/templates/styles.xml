<?xml version="1.0" encoding="UTF-8"?>
<!-- Sizes are in half points and distances in twentieths of a point. Word minds the order of the elements.
     The lists' numId values are those of python-docx's empty document. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/><w:sz w:val="20"/></w:rPr></w:rPrDefault>
    <w:pPrDefault><w:pPr><w:spacing w:before="0" w:after="130" w:line="269" w:lineRule="auto"/></w:pPr></w:pPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/><w:qFormat/>
    <w:pPr><w:widowControl/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="80" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="17365D"/><w:sz w:val="44"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Subtitle">
    <w:name w:val="Subtitle"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr><w:bottom w:val="single" w:sz="12" w:space="8" w:color="17365D"/></w:pBdr>
      <w:spacing w:before="0" w:after="240"/>
    </w:pPr>
    <w:rPr><w:color w:val="5B6572"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading1">
    <w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="4" w:space="3" w:color="CCD3DC"/></w:pBdr>
      <w:spacing w:before="400" w:after="140"/><w:outlineLvl w:val="0"/>
    </w:pPr>
    <w:rPr><w:b/><w:color w:val="17365D"/><w:sz w:val="32"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading2">
    <w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="280" w:after="80"/><w:outlineLvl w:val="1"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="17365D"/><w:sz w:val="25"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading3">
    <w:name w:val="heading 3"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="200" w:after="80"/><w:outlineLvl w:val="2"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="1F5FA8"/><w:sz w:val="22"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading4">
    <w:name w:val="heading 4"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="160" w:after="80"/><w:outlineLvl w:val="3"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="5B6572"/><w:sz w:val="21"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet">
    <w:name w:val="List Bullet"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:spacing w:before="0" w:after="80"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListNumber">
    <w:name w:val="List Number"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:numPr><w:numId w:val="5"/></w:numPr><w:spacing w:before="0" w:after="80"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Quote">
    <w:name w:val="Quote"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepNext/><w:pBdr><w:left w:val="single" w:sz="12" w:space="8" w:color="CCD3DC"/></w:pBdr>
      <w:ind w:left="200"/>
    </w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Footer">
    <w:name w:val="footer"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:jc w:val="right"/></w:pPr>
    <w:rPr><w:color w:val="5B6572"/><w:sz w:val="16"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Answer">
    <w:name w:val="Answer"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="7" w:color="F1F5FA"/>
        <w:left w:val="single" w:sz="24" w:space="8" w:color="17365D"/>
        <w:bottom w:val="single" w:sz="4" w:space="7" w:color="F1F5FA"/>
        <w:right w:val="single" w:sz="4" w:space="8" w:color="F1F5FA"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="F1F5FA"/>
      <w:spacing w:before="160" w:after="200"/><w:ind w:left="220" w:right="180"/>
    </w:pPr>
    <w:rPr><w:sz w:val="22"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Label">
    <w:name w:val="Label"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="120" w:after="60"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Note">
    <w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="60" w:after="140"/></w:pPr>
    <w:rPr><w:color w:val="5B6572"/><w:sz w:val="18"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Caption">
    <w:name w:val="caption"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="200" w:after="80"/></w:pPr>
    <w:rPr><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Figure">
    <w:name w:val="Figure"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="60" w:after="60" w:line="240" w:lineRule="auto"/><w:jc w:val="center"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Contents">
    <w:name w:val="Contents"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:after="20"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Code">
    <w:name w:val="Code"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr>
      <w:keepNext/>
      <w:pBdr>
        <w:top w:val="single" w:sz="4" w:space="5" w:color="F1F5FA"/>
        <w:left w:val="single" w:sz="4" w:space="5" w:color="F1F5FA"/>
        <w:bottom w:val="single" w:sz="4" w:space="5" w:color="F1F5FA"/>
        <w:right w:val="single" w:sz="4" w:space="5" w:color="F1F5FA"/>
      </w:pBdr>
      <w:shd w:val="clear" w:color="auto" w:fill="F1F5FA"/>
      <w:spacing w:before="120" w:after="120" w:line="240" w:lineRule="auto"/><w:ind w:left="110" w:right="110"/>
    </w:pPr>
    <w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:noProof/><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Source">
    <w:name w:val="Source"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepLines/><w:spacing w:before="0" w:after="100"/><w:ind w:left="520" w:hanging="520"/></w:pPr>
    <w:rPr><w:sz w:val="20"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableText">
    <w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:spacing w:before="70" w:after="70" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="TableHeading">
    <w:name w:val="Table Heading"/><w:basedOn w:val="Normal"/><w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="70" w:after="70" w:line="240" w:lineRule="auto"/></w:pPr>
    <w:rPr><w:b/><w:color w:val="FFFFFF"/><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Strong">
    <w:name w:val="Strong"/><w:qFormat/>
    <w:rPr><w:b/><w:color w:val="17365D"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/><w:qFormat/>
    <w:rPr><w:color w:val="1F5FA8"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Citation">
    <w:name w:val="Citation"/><w:qFormat/>
    <w:rPr><w:color w:val="5B6572"/><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="CitationLink">
    <w:name w:val="Citation Link"/><w:qFormat/>
    <w:rPr><w:color w:val="1F5FA8"/><w:sz w:val="17"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="InlineCode">
    <w:name w:val="Inline Code"/><w:qFormat/>
    <w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:noProof/><w:sz w:val="19"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Gap">
    <w:name w:val="Gap"/><w:qFormat/>
    <w:rPr><w:color w:val="5B6572"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Analysis">
    <w:name w:val="Analysis"/><w:qFormat/>
    <w:rPr><w:color w:val="4B3F94"/><w:vertAlign w:val="superscript"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Disputed">
    <w:name w:val="Disputed"/><w:qFormat/>
    <w:rPr><w:color w:val="8A4500"/><w:sz w:val="17"/><w:shd w:val="clear" w:color="auto" w:fill="FDEBD0"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Supported">
    <w:name w:val="Supported"/>
    <w:rPr><w:color w:val="1B5E34"/><w:sz w:val="17"/><w:shd w:val="clear" w:color="auto" w:fill="E0F2E5"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Contradicted">
    <w:name w:val="Contradicted"/>
    <w:rPr><w:color w:val="FFFFFF"/><w:sz w:val="17"/><w:shd w:val="clear" w:color="auto" w:fill="A3221B"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Unconfirmed">
    <w:name w:val="Unconfirmed"/>
    <w:rPr><w:color w:val="8A4500"/><w:sz w:val="17"/><w:shd w:val="clear" w:color="auto" w:fill="FDEBD0"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="NoClaim">
    <w:name w:val="No Claim"/>
    <w:rPr><w:color w:val="5B6572"/><w:sz w:val="17"/><w:shd w:val="clear" w:color="auto" w:fill="EEF1F5"/></w:rPr>
  </w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
    <w:name w:val="Report Table"/>
    <w:tblPr>
      <w:tblBorders>
        <w:bottom w:val="single" w:sz="4" w:space="0" w:color="CCD3DC"/>
        <w:insideH w:val="single" w:sz="4" w:space="0" w:color="CCD3DC"/>
      </w:tblBorders>
      <w:tblCellMar><w:left w:w="110" w:type="dxa"/><w:right w:w="110" w:type="dxa"/></w:tblCellMar>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow"><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="17365D"/></w:tcPr></w:tblStylePr>
  </w:style>
</w:styles>
