<?xml version="1.0" encoding="UTF-8"?>
<!-- Tomcat with one connector on loopback and RDF4J's application alone. Port -1 means that it takes no shutdown command. -->
<Server port="-1">
  <Service name="Catalina">
    <!-- By default a connection is closed after 100 requests, and a form of over 2 MB is dropped. -->
    <Connector address="127.0.0.1" port="${assay.port}" maxKeepAliveRequests="-1" maxPostSize="-1" throwOnFailure="true" />
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="webapps" autoDeploy="false" deployOnStartup="false">
        <Context path="/rdf4j-server" docBase="${assay.war}" failCtxIfServletStartFails="true"
                 containerSciFilter="." ignoreAnnotations="true">
          <!-- The application is declared in its web.xml, so reading each class of its jars would only slow the start. -->
          <JarScanner scanClassPath="false">
            <JarScanFilter defaultPluggabilityScan="false" defaultTldScan="false" />
          </JarScanner>
        </Context>
      </Host>
    </Engine>
  </Service>
</Server>
