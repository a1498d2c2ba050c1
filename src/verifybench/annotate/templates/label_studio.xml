<View>
  <Style>
    .vb-text { max-height: 45vh; overflow: auto; white-space: pre-wrap; overflow-wrap: anywhere; }
    .vb-end { display: flex; flex-direction: column-reverse; }
  </Style>
  <Text name="note" value="$note"/>
  <Header value="Question"/>
  <View className="vb-text"><Text name="question" value="$question"/></View>
  <Header value="Reference"/>
  <View className="vb-text vb-end"><Text name="reference" value="$reference"/></View>
  <Header value="Completion"/>
  <View className="vb-text vb-end"><Text name="completion" value="$completion"/></View>

  <Header value="Verdict"/>
  <Choices name="verdict" toName="completion" choice="single" showInline="true" required="true">
  {% for verdict in verdicts %}
    <Choice value="{{ verdict }}" hotkey="{{ "rwx"[loop.index0] }}"/>
  {% endfor %}
  </Choices>
  <Choices name="type" toName="completion" choice="single" showInline="true" required="true"
           requiredMessage="Choose the reference's answer type."
           visibleWhen="choice-selected" whenTagName="verdict" whenChoiceValue="Right,Wrong">
  {% for kind in subtypes_by_type %}
    <Choice value="{{ kind }}" hotkey="{{ kind.code | lower }}"/>
  {% endfor %}
  </Choices>
{% for kind, subtypes in subtypes_by_type.items() %}
  <Choices name="subtype_{{ kind.code }}" toName="completion" choice="single" showInline="true"
           visibleWhen="choice-selected" whenTagName="type" whenChoiceValue="{{ kind }}">
  {% for subtype in subtypes %}
    <Choice value="{{ subtype }}"/>
  {% endfor %}
  </Choices>
{% endfor %}
</View>
