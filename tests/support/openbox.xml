<?xml version="1.0"?>
<!-- Click to focus, and no frames, so that tests know where everything is. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <mouse>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application class="*"><decor>no</decor></application>
    <application title="limen"><position force="yes"><x>1280</x><y>0</y></position></application>
  </applications>
</openbox_config>
