// Pages with each kind of mark, for the tests of our own theme and of the Docusaurus plugin.

const fence = (/** @type {string} */ info, /** @type {string} */ text) => `\`\`\`${info}\n${text.trim()}\n\`\`\`\n`;

const deployment = (/** @type {string} */ name, /** @type {number} */ replicas, container = "") => `
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: ${name}, image: nginx${container}}]}
`;

const policy = `
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [member1]}, weight: 2}
          - {targetCluster: {clusterNames: [member2]}, weight: 1}
`;

const applied = `${fence('yaml title="apps.yaml"', `${deployment("api", 2)}---${deployment("web", 3)}`)}
${fence("console", "$ kubectl apply -f apps.yaml\ndeployment.apps/api created\ndeployment.apps/web created")}`;

const header = "NAME   READY   UP-TO-DATE   AVAILABLE   AGE";

const compared = `# Compared

${applied}
${fence("console", `$ kubectl get deployments\n${header}\napi    2/2     2            2           1m\nweb    3/3     3            3           1m\nother  1/1     1            1           9d`)}
${fence("console", "$ kubectl scale deployment api --replicas=4\ndeployment.apps/api scaled\n$ kubectl top pods\nNAME   CPU(cores)   MEMORY(bytes)\napi-1  1m           2Mi")}
${fence("console", "$ kubectl edit deployment web")}
${fence("console", "$ kubectl get deployment web -o jsonpath='{.spec.replicas}'\n7")}`;

const lacking = `# Lacking

${applied}
${fence("console", `$ kubectl get deployments\n${header}\napi    2/2     2            2           1m\n$ kubectl get deployments -o name\ndeployment.apps/api`)}
${fence("console", "$ kubectl create configmap notes --from-literal=a=b\n$ kubectl create service clusterip web --tcp=80 --tcp=443")}
{/* docproof output */}

${fence("console", "$ kubectl get service web -o yaml\nspec:\n  ports:\n  - port: 80")}
${fence("console", `$ kubectl get deployment web\n${header}\nweb    5/5     5            5           1m`)}`;

const warned = `# Warned

${fence('yaml title="web.yaml"', `${deployment("web", 3)}---${policy}`)}
${fence("console", "$ kubectl apply -f web.yaml")}
Now member1 runs 1 replica and member2 runs 2 replicas.

1. Set \`.spec.placement.clusterAfinity\` of the PropagationPolicy.
2. Then look.

${fence("sh", "karmada-scheduler --no-such-flag=1")}
## Rows

${fence("yaml", policy)}
{/* docproof placement {replicas: [3, 6]} */}

| replicas | member1 | member2 |
|---|---|---|
| 3 | 2 | 1 |
`;

const pods = `# Pods

${fence("yaml", deployment("web", 5, ", resources: {requests: {cpu: 1}}"))}
{/* docproof nodes {nodes: {small: {cpu: 1}, large: {cpu: 3}, full: {cpu: 100m}}} */}

| node | pods |
|---|---|
| small | 1 |
| large | 3 |
| (pending) | 1 |

{/* docproof nodes {nodes: [a, b], replicas: 1} */}

| node | pods |
|---|---|
| a | 1 or 0 |
| b | 0 or 1 |
`;

export const markedPages = {
  "docs/compared.md": compared,
  "docs/lacking.md": lacking,
  "docs/warned.md": warned,
  "docs/pods.md": pods,
  "docs/prose.md": "# Prose\n\n| Field | Means |\n|---|---|\n| `.spec.replcas` of a Deployment | How many |\n\nThat is all.\n",
};

/** What only the author of a page can use. */
export const authorsWords = /\bline \d|directive|docproof|Accepted as shown|<nil>/i;
