<?xml version="1.0"?>
<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "https://www.eclipse.org/jetty/configure_10_0.dtd">
<!--
  Fuseki's own HTTP settings and threads, with a pool that can hold its output buffers of 5 MiB. Without one, each reply
  takes a new buffer outside the heap, and a short query's time is mostly page faults, in spells that come and go.
  The makers' remedy is the same: https://github.com/apache/jena/pull/4088
-->
<Configure id="Server" class="org.eclipse.jetty.server.Server">
  <Get name="threadPool">
    <Set name="minThreads">2</Set>
    <Set name="maxThreads">20</Set>
  </Get>
  <Call id="http" class="org.apache.jena.fuseki.main.sys.JettyLib" name="httpConfiguration"/>
  <Call name="addConnector">
    <Arg>
      <New class="org.eclipse.jetty.server.ServerConnector">
        <Arg name="server"><Ref refid="Server"/></Arg>
        <Arg name="executor"/>
        <Arg name="scheduler"/>
        <Arg name="bufferPool">
          <New class="org.eclipse.jetty.io.ArrayByteBufferPool">
            <Arg type="int">0</Arg>
            <Arg type="int">4096</Arg>
            <Arg type="int">5242880</Arg>
          </New>
        </Arg>
        <Arg name="acceptors" type="int">-1</Arg>
        <Arg name="selectors" type="int">-1</Arg>
        <Arg name="factories">
          <Array type="org.eclipse.jetty.server.ConnectionFactory">
            <Item>
              <New class="org.eclipse.jetty.server.HttpConnectionFactory"><Arg><Ref refid="http"/></Arg></New>
            </Item>
          </Array>
        </Arg>
        <Set name="host">127.0.0.1</Set>
        <Set name="port"><SystemProperty name="assay.port"/></Set>
      </New>
    </Arg>
  </Call>
</Configure>
