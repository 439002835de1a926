int compacter(int t[], int n) {
    int gardees = 0;
    for (int i = 0; i < n; i++)
        if (gardees == 0 || t[i] != t[gardees - 1])
            t[gardees++] = t[i];
    return gardees;
}
